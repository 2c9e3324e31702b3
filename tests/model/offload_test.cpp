#include "engine/model/offload.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace cyclecast {
namespace {

const Accelerator device{.peak_double = {1e11},
                         .peak_single = {1e12},
                         .memory = {2e9},
                         .bandwidth = {1e11},
                         .link_bandwidth = {1e10},
                         .link_latency = {5e-6},
                         .launch_latency = {1e-5}};

Accelerator with_threads() {
  Accelerator full = device;
  full.clock = {1e9};
  full.threads = 1000;
  full.cache_wait = {500};
  full.memory_wait = {1e-6};
  return full;
}

TEST(Offload, EachLoopIsUnderItsOwnRoof) {
  const DeviceTime time = device_time(
      device,
      {.loops = {{{3e9}, {1e9}, 8, 1}, {{3e9}, {1e9}, 4, 1}}, .resident_arrays = 2, .resident_bytes = {1e9}});
  EXPECT_NEAR(time.kernels.value, 0.03 + 0.01, 1e-12);
  EXPECT_NEAR(time.resident.value, 0.04002, 1e-12);
  EXPECT_NEAR(time.copied.value, 0.04002 + 2 * 0.10001, 1e-12);
  EXPECT_EQ(time.bottleneck, "compute");
  EXPECT_TRUE(time.fits);
}

TEST(Offload, DividesAndCallsTakeManyFlops) {
  const DeviceTime time = device_time(device, {.loops = {{.flops = {1e9}, .divides = 1e8, .calls = 1e8}}});
  EXPECT_NEAR(time.kernels.value, 0.01 + 0.01 + 0.04, 1e-12);
}

TEST(Offload, SmallLoopsPayForTheirLaunches) {
  const DeviceTime time = device_time(
      device,
      {.loops = {{.flops = {1e8}, .bytes = {1e8}, .launches = 3000, .results = 1000}}, .footprint = {3e9}});
  EXPECT_NEAR(time.resident.value, 0.001 + 0.03 + 0.005, 1e-12);
  EXPECT_EQ(time.bottleneck, "launches");
  EXPECT_FALSE(time.fits);
}

TEST(Offload, OnlyLaunchesWithAResultMustBeWaitedFor) {
  Accelerator quick = device;
  quick.queued_launch = {2e-6};
  quick.graph_launch = {1e-6};
  const auto launches = [&](Launch launch) {
    return device_time(quick, {.loops = {{.launches = 10, .launch = launch, .results = 1}}}).launches.value;
  };
  EXPECT_DOUBLE_EQ(launches(Launch::waited), 100e-6);
  EXPECT_DOUBLE_EQ(launches(Launch::queued), 28e-6);
  EXPECT_DOUBLE_EQ(launches(Launch::graph), 19e-6);
  EXPECT_EQ(launch_cost(device, Launch::queued), device.launch_latency);
}

// A million threads are 1,000 waves of 1 us. 100 bytes each take as long at the full rate.
TEST(Offload, TheRateRisesWithWhatIsInFlight) {
  const auto time_for = [](double bytes_each) {
    return device_time(with_threads(), {.loops = {{.bytes = {1e6 * bytes_each},
                                                   .cache_bytes = {1e6 * bytes_each},
                                                   .grids = 1,
                                                   .threads = 1e6,
                                                   .waits = 1}}});
  };
  EXPECT_NEAR(time_for(1).kernels.value, 1e-3, 1e-8);
  EXPECT_EQ(time_for(1).bottleneck, "latency");
  EXPECT_NEAR(time_for(100).kernels.value, 1e-3 * std::cbrt(2), 1e-8);
  EXPECT_NEAR(time_for(10'000).kernels.value, 0.1, 1e-6);
}

TEST(Offload, FewThreadsTakeAsLongAsOne) {
  const DeviceTime time = device_time(
      with_threads(), {.loops = {{.cache_bytes = {8}, .grids = 1, .threads = 10, .waits = 2001}}});
  EXPECT_NEAR(time.kernels.value, 2000 * 0.5e-6, 1e-8);
}

TEST(Offload, AtomicsTakeTheCachesTime) {
  const DeviceTime time = device_time(device, {.loops = {{.cache_bytes = {36e9}, .atomics = 1e9}}});
  EXPECT_NEAR(time.kernels.value, 0.5, 1e-9);
  EXPECT_EQ(time.bottleneck, "atomics");
}

TEST(Offload, ACoherentLinkServesWhatDoesNotFitAndTheHostsLoops) {
  Accelerator coherent = device;
  coherent.coherent = true;
  const DeviceWork work{.loops = {{.bytes = {4e9}}},
                        .transfers = {{.bytes = {1e4}, .times = 1000, .cause = Transfer::Cause::host_loop}},
                        .footprint = {4e9}};
  EXPECT_NEAR(device_time(coherent, work).kernels.value, 0.2, 1e-9);
  EXPECT_DOUBLE_EQ(device_time(coherent, work).transfers.value, 1e-3);
  EXPECT_DOUBLE_EQ(device_time(device, work).transfers.value, 6e-3);
}

}  // namespace
}  // namespace cyclecast
