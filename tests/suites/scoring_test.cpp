#include "validation/suites/scoring.hpp"

#include <gmock/gmock.h>

#include <sstream>

#include "engine/support/files.hpp"
#include "tests/machine/refusal.hpp"

namespace cyclecast {
namespace {

using testing::HasSubstr;

// Runs of made-up times, each of one kernel that makes 1,000 cell updates.
class Scoring : public testing::Test {
 protected:
  void add(const RunKey& key, double predicted, double measured) {
    const Seconds per_cycle{1e-6};
    record.runs.push_back(
        {{key, {{"nx", 100}}}, {{"K", "", CyclesPerCl{measured}, measured * per_cycle, 0.02}}});
    const Timing timing{.cycles = {predicted}, .seconds = predicted * per_cycle, .bound = BoundBy::memory};
    predictions.push_back(
        {.loops = {LoopPrediction{}},
         .kernels = {{.name = "K", .loops = {0}, .timing = timing}},
         .total = {.seconds = timing.seconds, .updates_per_second = 1000 / timing.seconds.value}});
  }
  [[nodiscard]] Validation score() const { return score_validation(record, predictions, "host"); }

  Record saved_and_read(const std::string& json) const {
    write_atomically(scratch.path() / "run.json", json);
    return read_record(scratch.path() / "run.json");
  }
  [[nodiscard]] std::string json() const {
    std::ostringstream out;
    write_validation_json(out, score(), plain_words);
    return out.str();
  }

  Record record{.conditions = {"A CPU", Hertz{3e9}, 0.05}};
  std::vector<Prediction> predictions;
  ScratchFolder scratch;
};

TEST_F(Scoring, DerivesSpeedUpsStepsRedesignsAndSummaries) {
  add({"lagrange_remap", "", "MEM", 1}, 110, 100);
  add({"lagrange_remap", "", "MEM", 2}, 55, 80);
  add({"lagrange_flux", "", "MEM", 1}, 40, 50);
  add({"lagrange_flux", "", "L3", 1}, 40, 40);
  const Validation result = score();

  EXPECT_TRUE(result.complete());
  ASSERT_EQ(result.speed_ups.size(), 1);
  EXPECT_DOUBLE_EQ(result.speed_ups[0].speed_up.predicted, 2);
  EXPECT_DOUBLE_EQ(result.speed_ups[0].speed_up.measured, 1.25);
  ASSERT_EQ(result.time_steps.size(), 4);
  EXPECT_DOUBLE_EQ(result.time_steps[0].updates_per_second.measured, 1e7);
  ASSERT_EQ(result.redesigns.size(), 1);  // Only where both ran alike.
  EXPECT_DOUBLE_EQ(result.redesigns[0].gain.predicted, 2.75);
  EXPECT_DOUBLE_EQ(result.redesigns[0].gain.measured, 2);

  const auto one_core = std::ranges::find(result.summaries, "one core", &ErrorSummary::group);
  ASSERT_NE(one_core, result.summaries.end());
  EXPECT_EQ(one_core->rows, 3);
  EXPECT_NEAR(one_core->mean, 0.1, 1e-12);
  EXPECT_NEAR(one_core->median, 0.1, 1e-12);
  EXPECT_NEAR(one_core->percentile_90, 0.18, 1e-12);
  EXPECT_NEAR(result.worst_error(), 25.0 / 80, 1e-12);

  std::ostringstream text;
  write_validation_text(text, result, plain_words);
  EXPECT_THAT(text.str(), testing::ContainsRegex("K +MEM +nx=100 +memory +110 +100 +\\+10.0%"));
}

TEST_F(Scoring, KeepsAKernelWithoutFiguresOutOfAllTotals) {
  add({"lagrange_remap", "", "MEM", 1}, 0, 100);
  static constexpr DiagnosticOf<> jump{"jump", Role::unknown, "a computed goto", ""};
  predictions.back().loops[0].result = jump({});
  add({"lagrange_remap", "", "MEM", 2}, 50, 0);
  record.runs.back().kernels[0].failure = "not measured: it crashed";
  const Validation result = score();
  EXPECT_FALSE(result.complete());
  EXPECT_TRUE(result.summaries.empty() && result.time_steps.empty() && result.speed_ups.empty());
  std::ostringstream text;
  write_validation_text(text, result, plain_words);
  EXPECT_THAT(text.str(), testing::AllOf(HasSubstr("a computed goto"), HasSubstr("it crashed")));

  const Record read = saved_and_read(json());
  EXPECT_TRUE(read.runs.at(0).kernels.at(0).failure.empty());  // A later model may cope.
  EXPECT_FALSE(read.runs.at(1).kernels.at(0).failure.empty());
}

TEST_F(Scoring, ScoresASavedRunAsBefore) {
  add({"mgb", "Niger", "L3", 1}, 110, 100);
  add({"mgb", "Niger", "L3", 2}, 60, 70);
  const std::string before = json();
  record = saved_and_read(before);
  EXPECT_EQ(json(), before);
}

TEST_F(Scoring, RefusesWhatIsNoSavedRun) {
  add({"mgb", "Niger", "L3", 1}, 110, 100);
  const auto changed = [&](const std::string& from, const std::string& to) {
    std::string text = json();
    return text.replace(text.find(from), from.size(), to);
  };
  for (const std::string& text :
       {std::string(), std::string("[1]"), std::string(100'000, '['), changed("Niger", "Nile"),
        changed("\"schema\": 1", "\"schema\": 2"), changed("\"cores\": 1", "\"cores\": 0"),
        changed("\"measured\": 100", "\"measured\": -100")}) {
    EXPECT_TRUE(refuses([&] { return saved_and_read(text); }, {"run.json", "--save"})) << text.substr(0, 300);
  }
}

TEST_F(Scoring, TakesTheMedianOfLikeRecords) {
  add({"stream", "", "L2", 1}, 1, 10);
  std::vector<Record> records(3, record);
  records[0].runs[0].kernels[0].cycles = {50};
  records[2].runs[0].kernels[0].cycles = {12};
  EXPECT_EQ(median_of(records).runs.at(0).kernels.at(0).cycles.value, 12);
  EXPECT_EQ(median_of(records).conditions.repeats, 3);
  records[1].runs[0].sizes["nx"] = 200;
  EXPECT_TRUE(refuses([&] { return median_of(records); }, {"different sizes"}));
  records[1].conditions.cpu = "Another";
  EXPECT_TRUE(refuses([&] { return median_of({records[1], records[1], records[0]}); }, {"one at a time"}));
}

}  // namespace
}  // namespace cyclecast
