// The start of an image, which memory.py lays out for `image_address`, and the call that it describes.
#pragma once

#include <stdint.h>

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

#define MAKE_CALL(kernel, call)                                                                 \
  (kernel)(EIGHT_FROM((call)->reals), EIGHT_FROM((call)->words), EIGHT_FROM((call)->words + 8), \
           EIGHT_FROM((call)->words + 16))
