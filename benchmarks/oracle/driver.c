// Calls kernels for a counter to watch. Each line of the standard input is one call:
//   LIBRARY <tab> SYMBOL <tab> IMAGE
// An image is a `struct Call` followed by the arrays.
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "call.h"

#ifdef WITH_CALLGRIND
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_ZERO_STATS
#define CALLGRIND_DUMP_STATS
#endif

// counters.py looks for these two names in qemu's log.
void kernel_starts(void) { CALLGRIND_ZERO_STATS; }
void kernel_ended(void) { CALLGRIND_DUMP_STATS; }

static void call_once(Kernel* kernel, const char* image) {
  const int file = open(image, O_RDONLY);
  struct stat status;
  if (file < 0 || fstat(file, &status) != 0) err(1, "%s", image);
  struct Call* call = mmap(image_address, status.st_size, PROT_READ | PROT_WRITE, MAP_PRIVATE, file, 0);
  if (call != image_address) errx(1, "%s could not be mapped at %p", image, image_address);
  close(file);

  kernel_starts();
  MAKE_CALL(kernel, call);
  kernel_ended();
  munmap(call, status.st_size);
}

int main(void) {
  static char path[4096], symbol[4096], image[4096];
  while (scanf(" %4095[^\t]\t%4095[^\t]\t%4095[^\n]", path, symbol, image) == 3) {
    void* library = dlopen(path, RTLD_NOW);
    Kernel* kernel = library ? (Kernel*)dlsym(library, symbol) : NULL;
    if (!kernel) errx(1, "%s", dlerror());
    call_once(kernel, image);
    dlclose(library);
  }
  return 0;
}
