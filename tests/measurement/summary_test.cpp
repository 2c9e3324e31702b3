#include "validation/measurement/summary.hpp"

#include <gmock/gmock.h>

namespace cyclecast {
namespace {

// A kernel of 1,000 CL and 16,000 flops, predicted at 3 cy/CL and 2 GHz.
Explanation made_up_prediction(BoundBy bound) {
  const Timing timing{.cycles = {3}, .seconds = {1.5e-6}, .bound = bound};
  const LoopResult loop{.core = {.work = {.iterations = {8000}, .flops = {2}}}, .team = {.clock = {2e9}}};
  return {.prediction = {.loops = {{.result = loop}},
                         .kernels = {{.name = "k", .loops = {0}, .work = {1000}, .timing = timing}},
                         .total = {.seconds = timing.seconds}},
          .machine = {.clock = {2e9}}};
}

// Two calls of that kernel, each of 0.5 us at 4 GHz but for `slow` of the 20 samples.
Measurement summary_of(BoundBy bound, int slow = 0) {
  std::vector samples(20, TimedSample{Seconds{0.5e-6}, Hertz{4e9}});
  for (int i = 0; i < slow; ++i) samples[i].time *= 2;
  const JobRecord job{.rows = {"k", "k"}, .samples = {samples, samples}, .reference = samples};
  return summarise(made_up_prediction(bound), {job}, {});
}

TEST(Summary, AddsTheCallsOfOneNameAndCountsRealCycles) {
  const Measurement result = summary_of(BoundBy::core);
  EXPECT_DOUBLE_EQ(result.kernels[0].cycles_per_cl.low, 4);
  EXPECT_DOUBLE_EQ(*result.kernels[0].error, -0.25);
  EXPECT_DOUBLE_EQ(result.kernels[0].flops_per_second.low, 16e9);
  EXPECT_DOUBLE_EQ(result.seconds->low, 1e-6);
  EXPECT_THAT(result.warnings, testing::IsEmpty());
}

TEST(Summary, CountsAMemoryBoundKernelAtThePredictedClock) {
  EXPECT_DOUBLE_EQ(summary_of(BoundBy::memory).kernels[0].cycles_per_cl.low, 2);
}

TEST(Summary, WarnsOfNoise) {
  const Measurement result = summary_of(BoundBy::core, 10);
  EXPECT_DOUBLE_EQ(result.kernels[0].cycles_per_cl.low, 4);
  EXPECT_DOUBLE_EQ(result.reference_drift, 1);
  ASSERT_EQ(result.warnings.size(), 1);
  EXPECT_THAT(result.warnings[0].text(plain_words), testing::HasSubstr("too noisy"));
}

TEST(Summary, AsksForMoreSamplesOnlyOfShortCallsOnASharedCore) {
  const auto awaits = [](Seconds time, Cycles issue) {
    return awaits_free_core(
        {.rows = {"k"}, .samples = {std::vector(50, TimedSample{time, Hertz{4e9}, issue})}}, Cycles{0.1});
  };
  EXPECT_TRUE(awaits(Seconds{1e-3}, Cycles{0.2}));
  EXPECT_FALSE(awaits(Seconds{1e-3}, Cycles{0.1}));
  EXPECT_FALSE(awaits(Seconds{1}, Cycles{0.2}));
}

TEST(Summary, WithholdsTheTotalAfterAFailure) {
  const Measurement result =
      summarise(made_up_prediction(BoundBy::core), {{.rows = {"k"}, .failure = "crashed"}}, {});
  EXPECT_FALSE(result.complete() || result.seconds);
}

}  // namespace
}  // namespace cyclecast
