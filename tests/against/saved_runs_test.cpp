// Measurements of our own, replayed: a change that worsens the model fails here. No time is taken.
#include <nlohmann/json.hpp>

#include "engine/support/text.hpp"
#include "tests/cli/expectations.hpp"

namespace cyclecast {
namespace {

const std::string saved = CYCLECAST_SOURCE_DIR "/validation/saved/zen5";

nlohmann::json json_of(const std::vector<std::string>& arguments) {
  const Outcome outcome = Sandbox().cyclecast(arguments);
  EXPECT_TRUE(ended(outcome, 0));
  return nlohmann::json::parse(outcome.output);
}

// The limits lie a little above the figures of docs/validation.md. Lower them when the model improves.
TEST(SavedRuns, KeepTheirAccuracy) {
  const auto score = json_of({"score", saved + ".json", "--json"});
  const auto& groups = score.at("summary");
  const auto one_core = std::ranges::find_if(
      groups, [](const auto& group) { return group.at("group") == "all" && group.at("cores") == "1"; });
  ASSERT_NE(one_core, groups.end());
  EXPECT_GE(one_core->at("rows"), 130);
  EXPECT_LE(one_core->at("fitted").at("median"), 0.07);
  EXPECT_LE(one_core->at("fitted").at("p90"), 0.2);
  EXPECT_GE(one_core->at("in_range"), 0.88);

  const auto& earnings = score.at("earnings");
  const auto fetch = std::ranges::find_if(earnings, [](const auto& each) {
    return each.at("refinement") == "one core's limited misses in flight";
  });
  ASSERT_NE(fetch, earnings.end());
  EXPECT_GT(fetch->at("gains").at(0), 0.05);
}

TEST(SavedRuns, AdvisedGainsAreNearTheMeasuredOnes) {
  int kinds = 0, near = 0;
  // The rows of validation/advice/check: kind, sizes, predicted gain, measured gain.
  for (const std::string& line : split(read_text(saved + "-advice.md"), '\n')) {
    if (!line.starts_with("| `")) continue;
    const std::vector<std::string> cells = split(line, '|');
    const std::string kind = split(cells.at(1), '`').at(1);
    std::vector<std::string> arguments{"advise", CYCLECAST_SOURCE_DIR "/validation/advice/" + kind + ".c",
                                       "-f",     "before",
                                       "-m",     saved + ".toml",
                                       "--json"};
    for (const std::string& size : split(trimmed(cells.at(2)), ' '))
      arguments.insert(arguments.end(), {"-p", size});
    const auto advice = json_of(arguments);
    double gain = 1;
    for (const auto& change : advice.at("changes")) {
      if (change.at("kind") == kind) gain = change.at("gain").at("one_core");
    }
    const double miss = std::abs(gain / std::stod(cells.at(4)) - 1);
    EXPECT_LT(miss, 0.35) << kind;
    ++kinds;
    near += miss <= 0.15 ? 1 : 0;
  }
  EXPECT_EQ(kinds, 10);
  EXPECT_GE(near, 5);
}

TEST(Score, FitsEachMachineToTheOthersRows) {
  const Sandbox sandbox;
  sandbox.write("mix.c", "void mix(long n, double* a) { for (long i = 0; i < n; i++) a[i] = 1 / a[i]; }\n");
  const auto scored = [&](const std::string& other) {
    sandbox.write(
        "runs.csv",
        "machine,input,sizes,measured\nxeon-6148,mix.c,n=1e9,25\nxeon-e5-2695v3,mix.c,n=1e9," + other + "\n");
    return json_of({"score", sandbox.path("runs.csv"), "--json"}).at("summary").at(0);
  };
  const auto beside_fast = scored("1"), beside_slow = scored("1000");
  EXPECT_EQ(beside_fast.at("fitted"), beside_slow.at("fitted"));
  EXPECT_NE(beside_fast.at("left_out"), beside_slow.at("left_out"));
  EXPECT_TRUE(refused(sandbox.cyclecast({"score", "runs.csv", "--leave-out", "famly"}), {"family"}));
}

}  // namespace
}  // namespace cyclecast
