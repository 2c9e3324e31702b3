#include <gmock/gmock.h>

#include "engine/predict/diagnostics.hpp"
#include "engine/predict/findings.hpp"
#include "engine/report/verdict.hpp"
#include "engine/support/error.hpp"
#include "tests/evaluation/plans.hpp"

namespace cyclecast::testing {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;
using ::testing::Not;

constexpr std::int64_t far_beyond_the_caches = 1 << 26;

TEST(Evaluation, JacobiAddsItsTerms) {
  const Explanation explanation = explained(jacobi_plan(6000));
  const LoopResult& jacobi = *explanation.prediction.loops.at(0).result;
  // 5, 3 and 3 lines at 1, 2 and 4 cycles each.
  const std::array by_level{9.5, 13.0, 19.0, 31.0};
  for (int level = 0; level < 4; ++level) {
    EXPECT_NEAR(explanation.loops[0].levels.at(level).textbook.value, by_level[level], 0.05);
  }
  EXPECT_NEAR(jacobi.links[0].in.value, 32, 0.1);
  EXPECT_NEAR(jacobi.links[0].out.value, 8, 0.1);
  EXPECT_NEAR(jacobi.timing.cycles.value, 31, 0.05);
  EXPECT_NEAR(explanation.prediction.total.seconds->value, 5998.0 * 5998 / 8 * 31 / 2e9, 1e-4);
  EXPECT_EQ(jacobi.timing.bottleneck.name, "L3-MEM");
  EXPECT_THAT(verdict_on(explanation, 0), HasSubstr("Memory-bound: each iteration moves 24 bytes"));
}

TEST(Evaluation, LevelsDoNotDependOnWhereTheDataIs) {
  const Explanation explanation = explained(jacobi_plan(500, 500));
  const LoopResult& small = *explanation.prediction.loops.at(0).result;
  EXPECT_EQ(small.links[2].in.value, 0);
  EXPECT_EQ(small.timing.bound, BoundBy::cache);
  EXPECT_NEAR(small.timing.cycles.value, 17, 0.2);
  EXPECT_NEAR(explanation.loops[0].levels[3].textbook.value, 29, 0.3);
}

TEST(Evaluation, AFirstCallFetchesFromMemory) {
  const Prediction cold = evaluate(jacobi_plan(500, 500), round_machine(), {.cold = true});
  EXPECT_NEAR(cold.loops[0].result->links[2].in.value, 16, 0.3);
}

TEST(Evaluation, ScalingAgreesWithEachTeam) {
  const Scaling one = explained(jacobi_plan(6000)).loops.at(0).scaling;
  ASSERT_EQ(one.points.size(), 16);
  for (const int cores : {1, 2, 8, 11, 16}) {
    EXPECT_DOUBLE_EQ(predicted(jacobi_plan(6000), cores).loops[0].result->timing.cycles.value,
                     one.points[cores - 1].cycles.value);
  }
  EXPECT_NEAR(one.points[7].cycles.value, 12, 0.05);
  EXPECT_NEAR(one.points[15].cycles.value, 6, 0.05);
  EXPECT_EQ(one.saturation, 4);
}

TEST(Evaluation, RefusesMoreCoresThanTheMachineHas) {
  EXPECT_THAT([] { predicted(jacobi_plan(100), 17); },
              ::testing::ThrowsMessage<InputError>(HasSubstr("physical cores")));
  EXPECT_THROW(predicted(jacobi_plan(100), 0), InputError);
}

TEST(Evaluation, AKernelCountsPerLineOfItsLargestLoop) {
  const Explanation explanation = explained(workload_plan(far_beyond_the_caches));
  const Prediction& prediction = explanation.prediction;
  ASSERT_EQ(prediction.kernels.size(), 2);
  const KernelPrediction &smooth = prediction.kernels[0], &divide = prediction.kernels[1];
  EXPECT_NEAR(smooth.timing->cycles.value, 1.5 * (2 + 3 * 7), 0.01);
  EXPECT_NEAR(explanation.kernels[0].scaling.points.at(7).speed_up, 23.0 / 12, 0.01);
  EXPECT_EQ(divide.timing->bound, BoundBy::core);
  EXPECT_DOUBLE_EQ(explanation.kernels[1].scaling.points.at(7).speed_up, 1);
  EXPECT_NEAR(prediction.share_of(divide).value(), 100 / 134.5, 1e-3);
  EXPECT_NEAR(explanation.speed_ups.at(7), 134.5 / 118, 1e-3);
  EXPECT_NEAR(*prediction.total.updates_per_second, 8 * 2e9 / 134.5, 1e5);
}

TEST(Evaluation, AnUnknownLoopWithholdsTheTotal) {
  Plan plan = workload_plan(1000);
  plan.loops[1].core = unpriced_weight({});
  const Prediction prediction = predicted(plan);
  EXPECT_FALSE(prediction.complete());
  EXPECT_FALSE(prediction.total.seconds);
  EXPECT_FALSE(prediction.kernels[0].timing);
  EXPECT_GT(prediction.kernels[1].timing.value().seconds.value, 0);
  EXPECT_EQ(prediction.total.modelled, prediction.loops[0].seconds() + prediction.loops[2].seconds());
}

TEST(Evaluation, ALoopWithoutTripsTakesNoTime) {
  const Explanation explanation = explained(jacobi_plan(2));
  EXPECT_TRUE(explanation.prediction.complete());
  EXPECT_EQ(explanation.prediction.total.seconds, Seconds{});
  EXPECT_EQ(explanation.loops[0].scaling.points.back().cycles.value, 0);
}

TEST(Evaluation, IndexArraysGetABestAndAWorstCase) {
  Access gather = Array{0}(0);
  gather.scatter = Scatter{.span = Bytes{8.0 * far_beyond_the_caches}, .locality = 0.5};
  const Plan plan = plan_of(program_of({loop(far_beyond_the_caches, {gather})}),
                            {planned_loop("gather", far_beyond_the_caches, 1, 1)});
  const TrafficRange range = explained(plan).loops[0].ranges.at(0);
  EXPECT_NEAR(range.best.value, 8, 0.5);
  EXPECT_NEAR(range.worst.value, 64, 0.5);
  EXPECT_TRUE(explained(jacobi_plan(100)).loops[0].ranges.empty());
}

TEST(Evaluation, FlagsSizesNearABreak) {
  const auto assumptions = [](std::int64_t rows) {
    return sentences(explained(jacobi_plan(500, rows)).prediction.loops[0].diagnostics, Role::assumption,
                     plain_words);
  };
  const auto near_l3 = Contains(HasSubstr("near a break of L3"));
  EXPECT_THAT(assumptions(2100), near_l3);
  EXPECT_THAT(assumptions(21000), Not(near_l3));
}

TEST(Findings, ASharedAssumptionStandsOnceButEachUnknownPlaceApart) {
  Plan plan = workload_plan(1000);
  for (const int loop : {0, 1}) {
    const Position place{"kernel.c", 10 + loop};
    plan.loops[loop].core = unpriced_weight(place);
    plan.loops[loop].diagnostics = {says::indices_within_row(place, "x")};
  }
  plan.diagnostics = {says::traffic_simulated({})};
  const Prediction prediction = predicted(plan);
  std::vector<std::vector<int>> sharers;
  std::ranges::transform(findings_of(prediction), std::back_inserter(sharers), &Finding::loops);
  EXPECT_EQ(sharers, (std::vector<std::vector<int>>{{0}, {0, 1}, {1}, {}}));
  const std::vector<Phrase> assumptions = sentences_of(prediction, Role::assumption);
  ASSERT_EQ(assumptions.size(), 2);
  EXPECT_EQ(assumptions[0].text(plain_words), "indices from data stay within their row of x (smooth)");
}

}  // namespace
}  // namespace cyclecast::testing
