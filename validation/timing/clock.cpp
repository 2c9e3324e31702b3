#include "validation/timing/clock.hpp"

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <ctime>

namespace cyclecast {
namespace {

// Each trip takes about 100 cycles, which hides its branch.
constexpr int adds_per_trip = 128, multiplies_per_trip = 32, nops_per_trip = 240;

#ifdef __x86_64__
#define CYCLECAST_LOOP(instruction) ".p2align 6\n1:\n.rept %c3\n" instruction "\n.endr\ndec %1\njnz 1b"
#define CYCLECAST_ADD "add %2, %0"
#define CYCLECAST_MULTIPLY "mulsd %2, %0"
#define CYCLECAST_REAL "x"
#else
#define CYCLECAST_LOOP(instruction) \
  ".p2align 6\n1:\n.rept %c3\n" instruction "\n.endr\nsubs %1, %1, 1\nb.ne 1b"
#define CYCLECAST_ADD "add %0, %0, %2"
#define CYCLECAST_MULTIPLY "fmul %d0, %d0, %d2"
#define CYCLECAST_REAL "w"
#endif

// Register to register, because recent Intel cores fold additions of immediates.
void add_chain(std::uint64_t trips) {
  std::uint64_t sum = 0;
  asm volatile(CYCLECAST_LOOP(CYCLECAST_ADD)
               : "+&r"(sum), "+&r"(trips)
               : "r"(1UL), "i"(adds_per_trip)
               : "cc");
}

void multiply_chain(std::uint64_t trips) {
  double product = 1.5;
  asm volatile(CYCLECAST_LOOP(CYCLECAST_MULTIPLY)
               : "+&" CYCLECAST_REAL(product), "+&r"(trips)
               : CYCLECAST_REAL(1.0), "i"(multiplies_per_trip)
               : "cc");
}

void nops(std::uint64_t trips) {
  std::uint64_t unused = 0;
  asm volatile(CYCLECAST_LOOP("nop") : "+&r"(unused), "+&r"(trips) : "r"(1UL), "i"(nops_per_trip) : "cc");
}

using ClockLoop = void(std::uint64_t trips);

Seconds fastest_run(ClockLoop* loop, std::uint64_t trips, int attempts) {
  Seconds fastest{1e9};
  while (attempts-- > 0) {
    const Seconds start = now();
    loop(trips);
    fastest = std::min(fastest, now() - start);
  }
  return fastest;
}

// The difference of two lengths leaves out the timer's own cost.
Seconds time_per_trip(ClockLoop* loop) {
  constexpr int trips = 200;
  static const Seconds one_trip = fastest_run(add_chain, 1, 200);
  return std::max(fastest_run(loop, trips + 1, 1) - one_trip, Seconds{1e-9}) / trips;
}

// A whole number of cycles, so a few per cent of disturbance do not change it.
double multiply_latency() {
  Seconds multiply{1}, add{1};
  for (int attempt = 0; attempt < 100; ++attempt) {
    multiply = std::min(multiply, time_per_trip(multiply_chain) / multiplies_per_trip);
    add = std::min(add, time_per_trip(add_chain) / adds_per_trip);
  }
  return std::round(multiply / add);
}

}  // namespace

Seconds now() {
  timespec time{};
  clock_gettime(CLOCK_MONOTONIC, &time);
  static const auto origin = time.tv_sec;  // Keeps nanoseconds within a double's precision.
  return {static_cast<double>(time.tv_sec - origin) + 1e-9 * static_cast<double>(time.tv_nsec)};
}

Hertz settled_clock(Hertz by_additions, Hertz by_multiplications) {
  // Disturbance only lowers a reading. But a latency that was taken one cycle too long raises it by a fifth
  // or more.
  constexpr double most_disturbance = 1.15;
  if (by_multiplications > by_additions * most_disturbance) return by_additions;
  return std::max(by_additions, by_multiplications);
}

Hertz core_clock() {
  static const Cycles multiply_trip{multiplies_per_trip * multiply_latency()};
  return settled_clock(Cycles{adds_per_trip} / time_per_trip(add_chain),
                       multiply_trip / time_per_trip(multiply_chain));
}

Seconds issue_time() { return time_per_trip(nops) / nops_per_trip; }

void flush_subnormals() {
#ifdef __x86_64__
  constexpr unsigned flush_results = 1U << 15, flush_operands = 1U << 6;
  __builtin_ia32_ldmxcsr(__builtin_ia32_stmxcsr() | flush_results | flush_operands);
#else
  constexpr std::uint64_t flush_to_zero = 1U << 24;
  std::uint64_t control = 0;
  asm volatile("mrs %0, fpcr" : "=r"(control));
  asm volatile("msr fpcr, %0" : : "r"(control | flush_to_zero));
#endif
}

}  // namespace cyclecast
