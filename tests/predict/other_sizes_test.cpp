// What an explanation finds by planning again: the sizes at which reuses break, and at which offloading pays.
#include "engine/predict/explanation.hpp"
#include "tests/model/example.hpp"
#include "tests/predict/source_text.hpp"

namespace cyclecast {
namespace {

Machine round_with_core_of(const Machine& real) {
  Machine machine = round_machine();
  machine.target = real.target;
  machine.core = real.core;
  return machine;
}

constexpr std::string_view jacobi = R"(
void jacobi(long n, const double (*a)[n], double (*b)[n]) {
  for (long j = 1; j < 5999; ++j)
    for (long i = 1; i < n - 1; ++i) b[j][i] = a[j][i - 1] + a[j][i + 1] + a[j - 1][i] + a[j + 1][i];
}
)";

TEST(SizeLimits, FourRowsMustFitFromAnyStartingSize) {
  const SourceText source("jacobi.c", jacobi);
  const Machine machine = round_with_core_of(source.machine);
  for (const double n : {100.0, 6000.0, 5e7}) {
    const auto reuses = explain(source.planner, machine, {{{"n", n}}}).loops.at(0).reuses;
    const auto rows = std::ranges::find(reuses, 0, &DataReuse::depth);
    ASSERT_NE(rows, reuses.end());
    for (int level = 0; level < 3; ++level) {
      const double largest = machine.caches[level].size.value / 32;
      const CacheFit& fit = rows->caches[level];
      ASSERT_EQ(fit.limits.size(), 1) << n << " in " << fit.cache;
      EXPECT_NEAR(fit.limits[0].largest, largest, largest * 0.02) << n;
      EXPECT_EQ(fit.holds, n < largest);
    }
  }
}

TEST(SizeLimits, ASizeThatOverflowsFirstHasNone) {
  const SourceText source("rows.c", R"(
void rows(signed char n, const double (*a)[n], double (*b)[n]) {
  for (long j = 1; j < 5999; ++j)
    for (long i = 0; i < n; ++i) b[j][i] = a[j - 1][i] + a[j + 1][i];
}
)");
  const Explanation explanation = explain(source.planner, round_with_core_of(source.machine), {{{"n", 100}}});
  EXPECT_TRUE(explanation.loops.at(0).reuses.at(0).caches[0].limits.empty());
}

// The host's two sockets move 24 bytes an element at 64 GB/s, 0.375 ns; the device 16 at 160 GB/s, 0.1 ns. So
// a launch of 10 ms is made up for from 36 million elements.
TEST(BreakEven, IsFoundFromEitherSideUnlessTheDeviceIsFullFirst) {
  const SourceText source(
      "scale.c",
      "void scale(long n, double *a, const double *b) { for (long i = 0; i < n; ++i) a[i] = 2 * b[i]; }");
  const auto offloaded = [&](double n, Seconds launch) {
    Machine machine = round_with_core_of(source.machine);
    machine.accelerator = {.peak_double = {1e12},
                           .memory = {4e9},
                           .cache = {1e3},
                           .bandwidth = {160e9},
                           .link_bandwidth = {16e9},
                           .launch_latency = launch};
    return explain(source.planner, machine, {{{"n", n}}}).offload.value();
  };
  for (const double n : {1e3, 1e8, 1e9}) {
    const OffloadPrediction offload = offloaded(n, Seconds{1e-2});
    EXPECT_EQ(offload.size, "n");
    EXPECT_NEAR(offload.pays_from.value(), 36.4e6, 2e6) << n;
    EXPECT_EQ(offload.time.fits, n < 1e9);
  }
  EXPECT_FALSE(offloaded(1000, Seconds{10}).pays_from);
}

}  // namespace
}  // namespace cyclecast
