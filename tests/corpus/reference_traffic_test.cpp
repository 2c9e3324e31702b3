// The rows of tests/traffic/expected.csv, from source.
#include <gtest/gtest.h>

#include "tests/predict/source_text.hpp"
#include "tests/traffic/rows.hpp"

namespace cyclecast::testing {
namespace {

TEST(ReferenceTraffic, EveryRowIsMetFromSource) {
  const Machine machine = load_machine("xeon-e5-2680");
  std::map<std::string, Planner> planners;
  const auto rows = reference_rows();
  ASSERT_EQ(rows.size(), 195);
  for (const ReferenceRow& row : rows) {
    const Request request{CYCLECAST_SOURCE_DIR "/tests/traffic/kernels/" + row.kernel + ".c"};
    if (!planners.contains(row.kernel)) planners.emplace(row.kernel, planner_for(request, machine));
    const Conditions conditions{{row.sizes.begin(), row.sizes.end()}};
    const Prediction prediction =
        evaluate(planners.at(row.kernel).plan(machine, conditions), machine, conditions);
    ASSERT_TRUE(prediction.complete()) << row.text;
    const LinkUse& link = prediction.loops.front().result->links[row.link];
    EXPECT_NEAR(link.in.value, row.in, std::max(0.4, 0.05 * row.in)) << row.text;
    EXPECT_NEAR(link.out.value, row.out, std::max(0.4, 0.05 * row.out)) << row.text;
  }
}

}  // namespace
}  // namespace cyclecast::testing
