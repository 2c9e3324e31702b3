#include <gmock/gmock.h>

#include <sstream>

#include "engine/report/prediction_json.hpp"
#include "engine/report/prediction_report.hpp"
#include "tests/evaluation/plans.hpp"

namespace cyclecast::testing {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;
using ::testing::StartsWith;

std::string text_of(const Explanation& explanation, Style style = {}) {
  std::ostringstream out;
  write_prediction_text(out, explanation, plain_words, style);
  return out.str();
}

bool all_finite(const Json& json) {
  return std::ranges::all_of(json.flatten(), [](const Json& leaf) {
    return !leaf.is_number_float() || std::isfinite(leaf.get<double>());
  });
}

TEST(Layout, FiguresHaveThreeDigits) {
  EXPECT_EQ(figure(36.66), "36.7");
  EXPECT_EQ(figure(18), "18");
  EXPECT_EQ(figure(1.0 / 6), "0.167");
  EXPECT_EQ(figure(1234.4), "1234");
  EXPECT_EQ(figure(-1e-15), "0");
  EXPECT_EQ(grouped(35976004), "35,976,004");
  EXPECT_EQ(grouped(100), "100");
  EXPECT_EQ(counted(1, "core"), "1 core");
}

TEST(Layout, ColumnsIgnoreColourAndCountCharacters) {
  Table table("lr");
  table.add({"größe", "1"});
  table.add_rule();
  table.add({Style{true}.strong("ab"), "100"});
  std::ostringstream out;
  table.write(out);
  EXPECT_EQ(out.str(), "größe    1\n----------\n\x1b[1mab\x1b[0m     100\n");
}

TEST(Text, OpensWithTheAnswer) {
  const std::string text = text_of(explained(jacobi_plan(6000)));
  EXPECT_THAT(text, StartsWith("jacobi, line 4: 69.7 ms, 31 cy/CL, 2.06 Gflop/s on 1 core"));
  EXPECT_THAT(text, HasSubstr("\nMemory-bound: "));
  EXPECT_THAT(text, HasSubstr("{9.5 || 8 | 5 | 6 | 12} = 31 cy/CL"));
  EXPECT_THAT(text, Not(HasSubstr("\x1b")));
  EXPECT_THAT(text_of(explained(jacobi_plan(6000)), {.colour = true}), StartsWith("\x1b[1m"));
}

TEST(Text, AWorkloadHasARowPerKernelAndATotal) {
  const std::string text = text_of(explained(workload_plan(1 << 26)));
  EXPECT_THAT(text,
              ContainsRegex("\nsmooth +1 +16.5 +34.5 +34.5 +145 ms +-[0-9]+% .[0-9]+% +26% +memory +1.9\n"));
  EXPECT_THAT(text, ContainsRegex("\ndivide +1 +100 +100 +100 +419 ms +-[0-9]+% .[0-9]+% +74% +core +1.0\n"));
  EXPECT_THAT(text, ContainsRegex("\ntotal +564 ms +-[0-9]+% .[0-9]+% +100% +1.1\n"));
}

TEST(Reports, GiveTheReasonForAnUnsupportedLoopAndNoTotal) {
  Plan plan = workload_plan(1000);
  plan.loops[2].core = unpriced_weight({});
  const Explanation explanation = explained(plan);
  EXPECT_THAT(text_of(explanation), HasSubstr("no total, with 1 of 3 loops unsupported"));
  EXPECT_THAT(text_of(explanation), HasSubstr("'weight' has no price; give one"));
  const Json json = prediction_json(explanation, plain_words);
  EXPECT_TRUE(json.at("seconds").is_null());
  EXPECT_EQ(json["loops"][2].at("status"), "unsupported");
  EXPECT_EQ(json["loops"][2].at("reason"), "'weight' has no price; give one");
  EXPECT_FALSE(json["loops"][2].contains("cycles_per_cl"));
}

TEST(Reports, WithoutSizesHaveRatesButNoTime) {
  Plan plan = jacobi_plan(6000);
  plan.sized = false;
  const Explanation explanation = explained(plan);
  EXPECT_THAT(text_of(explanation), StartsWith("jacobi, line 4: 31 cy/CL"));
  const Json json = prediction_json(explanation, plain_words);
  EXPECT_TRUE(json.at("seconds").is_null());
  EXPECT_TRUE(json["loops"][0].at("seconds").is_null());
}

TEST(Json, HasThePromisedFields) {
  const Json json = prediction_json(explained(jacobi_plan(6000)), plain_words);
  EXPECT_EQ(json.at("schema"), 1);
  const Json& loop = json.at("loops").at(0);
  EXPECT_EQ(loop.at("iterations").dump(), "35976004");
  EXPECT_EQ(loop.at("iterations_per_cl"), 8);
  EXPECT_EQ(loop.at("core").at("overlapping"), 9.5);
  EXPECT_EQ(loop.at("traffic").at(2).at("link"), "L3-MEM");
  EXPECT_NEAR(loop["traffic"][2].at("cycles").get<double>(), 12, 0.02);
  EXPECT_NEAR(loop.at("ecm").at("L3").get<double>(), 19, 0.05);
  EXPECT_NEAR(loop.at("roofline").at("intensity").get<double>(), 1.0 / 6, 1e-3);
  EXPECT_EQ(loop.at("scaling").back().at("cores"), 16);
}

TEST(Reports, StayFiniteWithoutTripsFlopsOrTraffic) {
  Plan no_flops = jacobi_plan(10, 10);
  no_flops.loops[0].core->flops = no_flops.loops[0].core->work.flops = {};
  for (const Plan& plan : {jacobi_plan(2), workload_plan(0), no_flops, plan_of({}, {})}) {
    const Explanation explanation = explained(plan, 3);
    EXPECT_TRUE(all_finite(prediction_json(explanation, plain_words)));
    EXPECT_THAT(text_of(explanation), Not(ContainsRegex("\\b(nan|inf)\\b")));
  }
}

}  // namespace
}  // namespace cyclecast::testing
