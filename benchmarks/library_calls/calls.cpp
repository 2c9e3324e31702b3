// Calls each library function from a function of its own, named measured_NAME, on ordinary arguments.
#include <immintrin.h>
#include <sys/time.h>
#include <unistd.h>

#include <chrono>
#include <cmath>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <iostream>
#include <sstream>
#include <string>
#include <vector>

constexpr int repeats = 1000;
std::vector<void (*)(int)> cases;

template <class Value>
void keep(const Value& value) {
  asm volatile("" : : "r"(&value) : "memory");
}

#define MEASURE(name, ...)                                     \
  extern "C" void measured_##name(int i) {                     \
    [[maybe_unused]] const double x = 0.1 + 0.8 * i / repeats; \
    __VA_ARGS__;                                               \
  }                                                            \
  const auto listed_##name = cases.emplace_back(measured_##name);

// Arguments sweep 0.1 to 2.5, or 0.1 to 0.9 where the domain ends at 1.
#define WIDE (3 * x - 0.2)
#define SCALAR(name, ...) MEASURE(name, keep(name(__VA_ARGS__)))
#define BOTH(name, ...) SCALAR(name, __VA_ARGS__) SCALAR(name##f, __VA_ARGS__)
#define VECTOR(name, symbol, Type, Element) \
  extern "C" Type symbol(Type, Type);       \
  MEASURE(name, keep(symbol(Type{} + Element(WIDE), Type{} + Element(1.7))))
#define ALL(name, arity, ...)                                    \
  BOTH(name, __VA_ARGS__)                                        \
  VECTOR(name##_128, _ZGVbN2##arity##_##name, __m128d, double)   \
  VECTOR(name##_256, _ZGVdN4##arity##_##name, __m256d, double)   \
  VECTOR(name##f_128, _ZGVbN4##arity##_##name##f, __m128, float) \
  VECTOR(name##f_256, _ZGVdN8##arity##_##name##f, __m256, float)

// clang-format off
ALL(cbrt, v, WIDE) ALL(cos, v, WIDE) ALL(exp, v, WIDE) ALL(log, v, WIDE) ALL(pow, vv, WIDE, 1.7)
ALL(sin, v, WIDE) ALL(tan, v, WIDE) ALL(tanh, v, WIDE) ALL(atan, v, WIDE) ALL(erf, v, WIDE)
BOTH(acos, x) BOTH(asin, x) BOTH(atanh, x) BOTH(asinh, WIDE) BOTH(cosh, WIDE) BOTH(sinh, WIDE) BOTH(erfc, WIDE)
BOTH(exp10, WIDE) BOTH(exp2, WIDE) BOTH(expm1, WIDE) BOTH(log10, WIDE) BOTH(log1p, WIDE) BOTH(log2, WIDE)
BOTH(lgamma, WIDE) BOTH(tgamma, WIDE) BOTH(round, WIDE) BOTH(atan2, WIDE, 1.7) BOTH(hypot, WIDE, 1.7)
BOTH(fmax, WIDE, 1.7) BOTH(fmin, WIDE, 1.7) BOTH(fmod, 4 * WIDE, 1.7)
    // clang-format on
    MEASURE(sincos, double sine, cosine; sincos(WIDE, &sine, &cosine))
        MEASURE(sincosf, float sine, cosine; sincosf(WIDE, &sine, &cosine))

            void* blocks[repeats];
MEASURE(malloc, blocks[i] = malloc(8000))
MEASURE(free, free(blocks[i]))
MEASURE(strtol, keep(strtol("100000", nullptr, 10)))
MEASURE(strtod, keep(strtod("0.125", nullptr)))
MEASURE(sscanf, int n; sscanf("100000", "%d", &n))
MEASURE(getenv, keep(getenv("SIZE")))
MEASURE(strlen, keep(strlen("100000")))
MEASURE(strcmp, keep(strcmp("--size", "--steps")))
MEASURE(getopt, static char name[] = "a", option[] = "-n", value[] = "9";
        char* words[] = {name, option, value}; optind = 1; getopt(3, words, "n:m:"))
MEASURE(rand, keep(rand()))
MEASURE(srand, srand(i))
MEASURE(drand48, keep(drand48()))
MEASURE(clock_gettime, timespec now; clock_gettime(CLOCK_MONOTONIC, &now))
MEASURE(printf, printf("step %d: %g\n", i, x))
MEASURE(puts, puts("finished"))
MEASURE(fflush, fflush(stdout))
MEASURE(write_text, std::cout.write("finished", 8))
MEASURE(write_integer, std::cout << 1000L * i)
MEASURE(write_real, std::cout << x)
std::istringstream numbers([] {
  std::string text;
  for (int i = 0; i < repeats; ++i) text += "100000 ";
  return text;
}());
MEASURE(read_integer, int n; numbers >> n)

int main() {
  for (const auto measured : cases) {
    for (int i = 0; i < repeats; ++i) measured(i);
  }
}
