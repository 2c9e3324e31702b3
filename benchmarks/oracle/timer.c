// Times kernels in turn for some seconds, and prints the cycles of one call of each. A line of the input is
//   LIBRARY <tab> SYMBOL <tab> IMAGE <tab> FRESH
// FRESH is 1 if every call needs the image's own data, as its branches depend on them.
#define _GNU_SOURCE
#include <dlfcn.h>
#include <err.h>
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>

#include "call.h"

enum { most_cases = 8192, most_samples = 256, largest_image = 1 << 28 };
static const double least_sample_seconds = 20e-6;

static struct Case {
  Kernel* kernel;
  char* image;
  long bytes, calls;
  int fresh;
  double cycles[most_samples];
} cases[most_cases];

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static double seconds_of_reading(void) {
  double least = 1;
  for (int attempt = 0; attempt < 1000; ++attempt) {
    const double start = now(), taken = now() - start;
    if (taken < least) least = taken;
  }
  return least;
}

// Dependent additions take a cycle each.
static double clock_rate(double reading) {
  enum { additions = 32768 };
  uint64_t sum = 0, step = 1;
  const double start = now();
#pragma unroll 16
  for (int i = 0; i < additions; ++i) {
    __asm__ volatile("" : "+r"(sum), "+r"(step));
    sum += step;
  }
  return additions / (now() - start - reading);
}

static double seconds_of_call(const struct Case* one, double reading) {
  const struct Call* call = image_address;
  memcpy(image_address, one->image, one->bytes);
  for (long i = 0; i < one->calls; ++i) MAKE_CALL(one->kernel, call);
  if (one->fresh) memcpy(image_address, one->image, one->bytes);
  const double start = now();
  for (long i = 0; i < one->calls; ++i) MAKE_CALL(one->kernel, call);
  return (now() - start - reading) / (double)one->calls;
}

static int read_cases(void) {
  static char path[4096], symbol[4096], image[4096];
  int count = 0;
  for (int fresh; scanf(" %4095[^\t]\t%4095[^\t]\t%4095[^\t]\t%d", path, symbol, image, &fresh) == 4;) {
    if (count == most_cases) errx(1, "more than %d cases", most_cases);
    struct Case* one = &cases[count++];
    void* library = dlopen(path, RTLD_NOW);
    one->kernel = library ? (Kernel*)dlsym(library, symbol) : NULL;
    if (!one->kernel) errx(1, "%s", dlerror());
    FILE* file = fopen(image, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) err(1, "%s", image);
    one->bytes = ftell(file);
    one->image = malloc(one->bytes);
    if (one->bytes > largest_image || fseek(file, 0, SEEK_SET) != 0 || fread(one->image, one->bytes, 1, file) != 1)
      errx(1, "%s is unreadable or too large", image);
    fclose(file);
    one->fresh = fresh;
    one->calls = 1;
  }
  return count;
}

static int by_value(const void* a, const void* b) {
  return (*(const double*)a > *(const double*)b) - (*(const double*)a < *(const double*)b);
}

int main(int count_of_arguments, char** arguments) {
  if (count_of_arguments != 2) errx(1, "usage: timer SECONDS");
  cpu_set_t one_core;
  CPU_ZERO(&one_core);
  CPU_SET(sched_getcpu(), &one_core);
  sched_setaffinity(0, sizeof one_core, &one_core);
  if (mmap(image_address, largest_image, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) != image_address)
    errx(1, "no room at %p", image_address);
  madvise(image_address, largest_image, MADV_HUGEPAGE);

  const int count = read_cases();
  const double reading = seconds_of_reading(), end = now() + strtod(arguments[1], NULL);
  for (struct Case* one = cases; one < cases + count; ++one) {
    seconds_of_call(one, reading);
    while (!one->fresh && seconds_of_call(one, reading) * (double)one->calls < least_sample_seconds) one->calls *= 2;
  }
  int samples = 0;
  for (; samples < most_samples && (samples == 0 || now() < end); ++samples) {
    for (struct Case* one = cases; one < cases + count; ++one) {
      const double before = clock_rate(reading), seconds = seconds_of_call(one, reading), after = clock_rate(reading);
      one->cycles[samples] = seconds * (before > after ? before : after);
    }
  }
  // Disturbance only adds time.
  for (struct Case* one = cases; one < cases + count; ++one) {
    qsort(one->cycles, samples, sizeof(double), by_value);
    printf("%.1f\n", one->cycles[samples / 10]);
  }
  return 0;
}
