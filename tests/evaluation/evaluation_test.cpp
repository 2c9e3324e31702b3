#include <gmock/gmock.h>

#include "engine/predict/size_limits.hpp"
#include "engine/support/error.hpp"
#include "tests/evaluation/plans.hpp"

namespace cyclecast::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::int64_t far_beyond_the_caches = 1 << 26;

TEST(Evaluation, JacobiAddsItsTerms) {
  const Prediction prediction = predicted(jacobi_plan(6000));
  const LoopPrediction& jacobi = prediction.loops.at(0);
  // 5, 3 and 3 lines at 1, 2 and 4 cycles each.
  const std::array by_level{9.5, 13.0, 19.0, 31.0};
  for (int level = 0; level < 4; ++level) {
    EXPECT_NEAR(jacobi.levels.at(level).textbook.value, by_level[level], 0.05);
  }
  EXPECT_NEAR(jacobi.links[0].in.value, 32, 0.1);
  EXPECT_NEAR(jacobi.links[0].out.value, 8, 0.1);
  EXPECT_NEAR(jacobi.cycles.value, 31, 0.05);
  EXPECT_NEAR(prediction.seconds->value, 5998.0 * 5998 / 8 * 31 / 2e9, 1e-4);
  EXPECT_EQ(jacobi.bottleneck, "L3-MEM");
  EXPECT_THAT(jacobi.verdict, HasSubstr("Memory-bound: each iteration moves 24 bytes"));
}

TEST(Evaluation, LevelsDoNotDependOnWhereTheDataIs) {
  const LoopPrediction small = predicted(jacobi_plan(500, 500)).loops.at(0);
  EXPECT_EQ(small.links[2].in.value, 0);
  EXPECT_EQ(small.bound, "cache");
  EXPECT_NEAR(small.cycles.value, 17, 0.2);
  EXPECT_NEAR(small.levels[3].textbook.value, 29, 0.3);
}

TEST(Evaluation, AFirstCallFetchesFromMemory) {
  const Prediction cold = evaluate(jacobi_plan(500, 500), round_machine(), {.cold = true}, Detail::times);
  EXPECT_NEAR(cold.loops[0].links[2].in.value, 16, 0.3);
}

TEST(Evaluation, ScalingAgreesWithEachTeam) {
  const LoopPrediction one = predicted(jacobi_plan(6000)).loops.at(0);
  ASSERT_EQ(one.scaling.size(), 16);
  for (const int cores : {1, 2, 8, 11, 16}) {
    EXPECT_DOUBLE_EQ(predicted(jacobi_plan(6000), cores, Detail::times).loops[0].cycles.value,
                     one.scaling[cores - 1].cycles.value);
  }
  EXPECT_NEAR(one.scaling[7].cycles.value, 12, 0.05);
  EXPECT_NEAR(one.scaling[15].cycles.value, 6, 0.05);
  EXPECT_EQ(one.saturation, 4);
}

TEST(Evaluation, RefusesMoreCoresThanTheMachineHas) {
  EXPECT_THAT([] { predicted(jacobi_plan(100), 17); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("SMT")));
  EXPECT_THROW(predicted(jacobi_plan(100), 0), InputError);
}

TEST(Evaluation, AKernelCountsPerLineOfItsLargestLoop) {
  const Prediction prediction = predicted(workload_plan(far_beyond_the_caches));
  ASSERT_EQ(prediction.kernels.size(), 2);
  const KernelPrediction &smooth = prediction.kernels[0], &divide = prediction.kernels[1];
  EXPECT_NEAR(smooth.cycles.value, 1.5 * (2 + 3 * 7), 0.01);
  EXPECT_NEAR(smooth.socket_speed_up, 23.0 / 12, 0.01);
  EXPECT_EQ(divide.bound, "core");
  EXPECT_DOUBLE_EQ(divide.socket_speed_up, 1);
  EXPECT_NEAR(divide.share, 100 / 134.5, 1e-3);
  EXPECT_NEAR(prediction.speed_ups.at(7), 134.5 / 118, 1e-3);
  EXPECT_NEAR(*prediction.updates_per_second, 8 * 2e9 / 134.5, 1e5);
}

TEST(Evaluation, AnUnsupportedLoopWithholdsTheTotal) {
  Plan plan = workload_plan(1000);
  plan.loops[1].unsupported = "price 'weight' with --call";
  const Prediction prediction = predicted(plan);
  EXPECT_FALSE(prediction.complete());
  EXPECT_FALSE(prediction.seconds);
  EXPECT_FALSE(prediction.kernels[0].complete);
  EXPECT_GT(prediction.kernels[1].seconds.value, 0);
}

TEST(Evaluation, ALoopWithoutTripsTakesNoTime) {
  const Prediction prediction = predicted(jacobi_plan(2));
  EXPECT_TRUE(prediction.complete());
  EXPECT_EQ(prediction.seconds->value, 0);
  EXPECT_EQ(prediction.loops[0].scaling.back().cycles.value, 0);
}

TEST(Evaluation, IndexArraysGetABestAndAWorstCase) {
  Access gather = Array{0}(0);
  gather.scatter = Scatter{.span = Bytes{8.0 * far_beyond_the_caches}, .locality = 0.5};
  const Plan plan{.programs = {{program_of({loop(far_beyond_the_caches, {gather})})}},
                  .calls = {{.name = "gather"}},
                  .loops = {planned_loop("gather", far_beyond_the_caches, 1, 1)}};
  const LinkUse link = predicted(plan).loops[0].links[0];
  EXPECT_NEAR(link.best->value, 8, 0.5);
  EXPECT_NEAR(link.worst->value, 64, 0.5);
  EXPECT_FALSE(predicted(jacobi_plan(100)).loops[0].links[0].best);
}

TEST(Evaluation, FlagsSizesNearABreak) {
  const auto near_l3 = Contains(HasSubstr("near a break of L3"));
  EXPECT_THAT(predicted(jacobi_plan(500, 2100)).loops[0].assumptions, near_l3);
  EXPECT_THAT(predicted(jacobi_plan(500, 21000)).loops[0].assumptions, Not(near_l3));
}

TEST(SizeLimits, FourRowsMustFitFromAnyStartingSize) {
  for (const std::int64_t n : {100, 6000, 50'000'000}) {
    const Plan plan = jacobi_plan(n);
    Prediction prediction = predicted(plan);
    add_size_limits(prediction, plan, round_machine(), {},
                    [](const Conditions& other) { return jacobi_plan(std::llround(other.sizes.at("n"))); });
    const auto& reuses = prediction.loops[0].reuses;
    const auto rows = std::ranges::find(reuses, 0, &DataReuse::depth);
    ASSERT_NE(rows, reuses.end());
    for (int level = 0; level < 3; ++level) {
      const double largest = round_machine().caches[level].size.value / 32;
      const CacheFit& fit = rows->caches[level];
      ASSERT_EQ(fit.limits.size(), 1) << n << " in " << fit.cache;
      EXPECT_NEAR(fit.limits[0].largest, largest, largest * 0.02) << n;
      EXPECT_EQ(fit.holds, n < largest);
    }
  }
}

TEST(SizeLimits, ASizeThatCannotChangeHasNone) {
  const Plan plan = jacobi_plan(6000);
  Prediction prediction = predicted(plan);
  add_size_limits(prediction, plan, round_machine(), {},
                  [](const Conditions&) -> Plan { throw InputError("fixed"); });
  EXPECT_TRUE(prediction.loops[0].reuses.at(0).caches[0].limits.empty());
}

}  // namespace
}  // namespace cyclecast::testing
