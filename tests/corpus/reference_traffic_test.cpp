// The rows of tests/traffic/expected.csv, from source.
#include <gtest/gtest.h>

#include "engine/machine/catalogue.hpp"
#include "engine/predict/study.hpp"
#include "tests/traffic/rows.hpp"

namespace cyclecast::testing {
namespace {

TEST(ReferenceTraffic, EveryRowIsMetFromSource) {
  const Machine machine = load_machine("xeon-e5-2680");
  std::map<std::string, Study> studies;
  const auto rows = reference_rows();
  ASSERT_EQ(rows.size(), 195);
  for (const ReferenceRow& row : rows) {
    const Request request{CYCLECAST_SOURCE_DIR "/tests/traffic/kernels/" + row.kernel + ".c"};
    const Study& study = studies.try_emplace(row.kernel, request, machine.target).first->second;
    const Prediction prediction =
        study.predict(machine, {{row.sizes.begin(), row.sizes.end()}}, Detail::times);
    ASSERT_TRUE(prediction.complete()) << row.text;
    const LinkUse& link = prediction.loops.front().links[row.link];
    EXPECT_NEAR(link.in.value, row.in, std::max(0.4, 0.05 * row.in)) << row.text;
    EXPECT_NEAR(link.out.value, row.out, std::max(0.4, 0.05 * row.out)) << row.text;
  }
}

}  // namespace
}  // namespace cyclecast::testing
