// Calls kernels for a counter to watch. Each line of the standard input is one call:
//   LIBRARY <tab> SYMBOL <tab> IMAGE
// An image is a `struct Call` followed by the arrays. memory.py lays it out for `image_address`.
#include <dlfcn.h>
#include <err.h>
#include <fcntl.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#ifdef WITH_CALLGRIND
#include <valgrind/callgrind.h>
#else
#define CALLGRIND_ZERO_STATS
#define CALLGRIND_DUMP_STATS
#endif

static void* const image_address = (void*)0x300000000;

struct Call {
  double reals[8];
  uint64_t words[24];
};

// Both ABIs pass reals and words in separate registers, and further words in 8-byte stack slots that the
// caller removes. So one signature reaches every kernel.
#define EIGHT_OF(type) type, type, type, type, type, type, type, type
#define EIGHT_FROM(p) (p)[0], (p)[1], (p)[2], (p)[3], (p)[4], (p)[5], (p)[6], (p)[7]
typedef void Kernel(EIGHT_OF(double), EIGHT_OF(uint64_t), EIGHT_OF(uint64_t), EIGHT_OF(uint64_t));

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
  kernel(EIGHT_FROM(call->reals), EIGHT_FROM(call->words), EIGHT_FROM(call->words + 8),
         EIGHT_FROM(call->words + 16));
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
