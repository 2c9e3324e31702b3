#include <gtest/gtest.h>

#include "tests/evaluation/plans.hpp"

namespace cyclecast::testing {
namespace {

// A copy of n doubles, in one launch.
Plan launched_copy(std::int64_t n) {
  Loop nest = loop(n, {Array{0}(c0), Array{1}.store(c0)});
  nest.parallel = true;
  Plan plan = plan_of(program_of({nest}), {planned_loop("copy", n, 1e4, 1)});
  plan.loops[0].core->work.forks = 1;
  plan.loops[0].core->work.whole_line_stores = 1;
  plan.passes[0].array_names = {"from", "to"};
  return plan;
}

OffloadPrediction offloaded(std::int64_t n, Seconds launch) {
  Machine machine = round_machine();
  machine.accelerator = {.peak_double = {1e12},
                         .memory = {1e9},
                         .cache = {1e3},
                         .bandwidth = {160e9},
                         .link_bandwidth = {16e9},
                         .launch_latency = launch};
  return explain(launched_copy(n), machine, {}).offload.value();
}

// The host needs 1e4 / 8 / 16 cycles per element, or 39 ns; the device 0.1 ns, after a launch of 1 ms.
TEST(Device, LaunchesDecideSmallLoops) {
  const OffloadPrediction small = offloaded(1000, Seconds{1e-3}),
                          large = offloaded(10'000'000, Seconds{1e-3});
  EXPECT_EQ(small.host_cores, 16);
  EXPECT_EQ(small.time.bottleneck, "launches");
  EXPECT_NEAR(small.speed_up, 0.039, 0.001);
  EXPECT_NEAR(large.time.kernels.value, 1e-3, 1e-5);
  EXPECT_NEAR(large.time.copied.value, 2e-3 + 2 * 1e-2, 1e-4);
}

}  // namespace
}  // namespace cyclecast::testing
