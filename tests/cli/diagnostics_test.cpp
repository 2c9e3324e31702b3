#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "tests/cli/expectations.hpp"

namespace cyclecast {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr std::string_view mixed_source = R"(double mystery(double);
void first(long n, double* a) {
  for (long i = 0; i < n; ++i) a[i] = mystery(a[i]);
}
void second(long n, double* a) {
  for (long i = 0; i < n; ++i) a[i] += mystery(a[i]);
}
void gather(long n, double* a, const double* x, const int* k) {
  for (long i = 0; i < n; ++i) a[i] = x[k[i]];
}
)";

constexpr std::string_view mixed_workload = R"(format = 1
sizes = {n = 1000}
call = [{source = "mixed.c", function = "first"}, {source = "mixed.c", function = "gather"},
        {source = "mixed.c", function = "first"}, {source = "mixed.c", function = "gather"}]
)";

Outcome predict_mixed(const std::string& input, const std::vector<std::string>& more = {}) {
  const Sandbox box;
  box.write("mixed.c", mixed_source);
  box.write("mixed.toml", mixed_workload);
  std::vector<std::string> arguments{"predict", input, "-m", "xeon-e5-2680", "-p", "n=1000"};
  arguments.insert(arguments.end(), more.begin(), more.end());
  return box.cyclecast(arguments);
}

std::size_t occurrences(const std::string& text, const std::string& part) {
  std::size_t count = 0;
  for (auto at = text.find(part); at != std::string::npos; at = text.find(part, at + 1)) ++count;
  return count;
}

TEST(Diagnostics, JsonGivesKindPlaceAndCureBesideTheModelledTime) {
  const auto report = nlohmann::json::parse(predict_mixed("mixed.c", {"--json"}).output);
  EXPECT_TRUE(report["seconds"].is_null());
  EXPECT_GT(report["modelled_seconds"], 0);
  EXPECT_EQ(report["modelled_seconds"], report["loops"][2]["seconds"]);

  const auto& unknown = report["loops"][0]["diagnostics"][0];
  EXPECT_THAT(unknown["kind"].get<std::string>(), testing::MatchesRegex("[a-z-]+"));
  EXPECT_EQ(unknown["role"], "unknown");
  EXPECT_EQ(unknown["file"], "mixed.c");
  EXPECT_EQ(unknown["line"], 3);
  EXPECT_EQ(unknown["message"], "the cost of the call to mystery is unknown");
  EXPECT_EQ(unknown["cure"], "price it with --call mystery=CYCLES");
  EXPECT_EQ(report["diagnostics"][0], unknown);

  const auto& on_the_machine = report["diagnostics"].back();
  EXPECT_EQ(on_the_machine["role"], "assumption");
  EXPECT_TRUE(on_the_machine.at("file").is_null() && on_the_machine.at("line").is_null());
}

TEST(Diagnostics, TextListsASharedUnknownOnceAndSumsTheRest) {
  const Outcome outcome = predict_mixed("mixed.c");
  EXPECT_TRUE(ended(outcome, 1,
                    {"no total, with 2 of 3 loops unsupported; what is modelled takes ",
                     "first, line 3; second, line 6: unsupported", "--locality x=0"}));
  EXPECT_EQ(occurrences(outcome.output, "--call mystery=CYCLES"), 1);
}

TEST(Diagnostics, AWorkloadGetsEachOnceAndInItsOwnKeys) {
  const auto report = nlohmann::json::parse(predict_mixed("mixed.toml", {"--json"}).output);
  const std::string all = report["diagnostics"].dump();
  EXPECT_EQ(occurrences(all, "prices.mystery = CYCLES"), 1);
  EXPECT_EQ(occurrences(all, "locality.x = 0"), 1);
  EXPECT_EQ(occurrences(report["loops"].dump(), "\"unknown\""), 2);
  EXPECT_THAT(all, Not(HasSubstr("--call")));
  EXPECT_THAT(all, HasSubstr("--cold"));  // It has no key.
}

TEST(Diagnostics, AnErrorQuotesTheFlagThatWasTyped) {
  EXPECT_TRUE(refused(predict_mixed("mixed.toml", {"--locality", "y=1"}), {"--locality y"}));
  EXPECT_TRUE(refused(predict_mixed("mixed.c", {"--cores", "0"}), {"--cores 0: "}));
}

}  // namespace
}  // namespace cyclecast
