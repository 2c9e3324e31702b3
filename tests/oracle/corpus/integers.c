// sizes: n=39 | n=6007
#include <stddef.h>
#include <stdint.h>

// kernel: xor_bytes(i8(n), i8(n), n)
void xor_bytes(uint8_t *data, const uint8_t *key, size_t n) {
  for (size_t i = 0; i < n; i++)
    data[i] ^= key[i];
}

// kernel: fnv_hash(i8(n), n)
uint64_t fnv_hash(const unsigned char *bytes, size_t n) {
  uint64_t hash = 14695981039346656037u;
  for (size_t i = 0; i < n; i++)
    hash = (hash ^ bytes[i]) * 1099511628211u;
  return hash;
}

// kernel: crc_bits(i8(n), n)
uint32_t crc_bits(const uint8_t *bytes, int n) {
  uint32_t crc = ~0u;
  for (int i = 0; i < n; i++) {
    crc ^= bytes[i];
    for (int bit = 0; bit < 8; bit++)
      crc = (crc >> 1) ^ (0xEDB88320u & -(crc & 1));
  }
  return ~crc;
}

// kernel: histogram(n, i8(n), i32(256))
void histogram(int n, const uint8_t *pixels, int *bins) {
  for (int i = 0; i < n; i++)
    bins[pixels[i]]++;
}

// kernel: absolute_differences(n, i8(n), i8(n))
#include <stdlib.h>
int absolute_differences(int n, const uint8_t *a, const uint8_t *b) {
  int sum = 0;
  for (int i = 0; i < n; i++)
    sum += abs(a[i] - b[i]);
  return sum;
}

// kernel: mix_samples(n, i16(n), i16(n), i16(n))
void mix_samples(int n, int16_t *restrict out, const int16_t *a, const int16_t *b) {
  for (int i = 0; i < n; i++)
    out[i] = (int16_t)((3 * a[i] + b[i]) >> 2);
}

// kernel: count_bits(n, i64(n))
long count_bits(long n, const uint64_t *words) {
  long bits = 0;
  for (long i = 0; i < n; i++)
    bits += __builtin_popcountll(words[i]);
  return bits;
}

// kernel: fill_random(n, i32(n), 12345)
void fill_random(int n, uint32_t *out, uint32_t state) {
  for (int i = 0; i < n; i++) {
    state ^= state << 13;
    state ^= state >> 17;
    state ^= state << 5;
    out[i] = state;
  }
}

// kernel: remainders(n, i32(n), 7)
void remainders(int n, int *a, int modulus) {
  for (int i = 0; i < n; i++)
    a[i] = a[i] * 31 % modulus;
}

// kernel: to_hex(n, i8(n), i8(2 * n))
void to_hex(size_t n, const uint8_t *in, char *out) {
  static const char digits[] = "0123456789abcdef";
  for (size_t i = 0; i < n; i++) {
    *out++ = digits[in[i] >> 4];
    *out++ = digits[in[i] & 15];
  }
}

// kernel: life(m, n, i8(m * n), i8(m * n))
// sizes: m=20 n=38 | m=60 n=300
void life(int m, int n, uint8_t *restrict next, const uint8_t *restrict cells) {
  for (int y = 1; y < m - 1; y++)
    for (int x = 1; x < n - 1; x++) {
      const uint8_t *c = cells + y * n + x;
      int around = c[-n - 1] + c[-n] + c[-n + 1] + c[-1] + c[1] + c[n - 1] + c[n] + c[n + 1];
      next[y * n + x] = (around == 3) | ((around == 2) & *c);
    }
}

// kernel: pack_bits(n, i8(n), i8(n))
void pack_bits(int n, const uint8_t *flags, uint8_t *packed) {
  for (int i = 0; i < n; i++)
    packed[i / 8] |= (flags[i] & 1) << (i % 8);
}
