#include "tests/cases/report.hpp"
#include "tests/cli/expectations.hpp"

namespace cyclecast {
namespace {

using ::testing::HasSubstr;

double width_of(const nlohmann::json& timed) {
  const double low = timed.at("seconds_range").at(0), high = timed.at("seconds_range").at(1);
  EXPECT_LT(low, timed.at("seconds"));
  EXPECT_GT(high, timed.at("seconds"));
  return high / low;
}

const std::string saved_host = CYCLECAST_SOURCE_DIR "/validation/saved/zen5.toml";

TEST(Ranges, MeasuredFiguresNarrowThem) {
  const auto estimated = report_on("float_scale.c", "xeon-6980p", {"-p", "n=1000"});
  const auto measured = report_on("float_scale.c", saved_host, {"-p", "n=1000"});
  EXPECT_GT(width_of(estimated), 1.1 * width_of(measured));
  EXPECT_DOUBLE_EQ(width_of(measured), width_of(measured.at("loops").at(0)));
  EXPECT_THAT(estimated.at("range_cause").dump(), HasSubstr("cyclecast calibrate"));
}

TEST(Ranges, UnknownIndicesWidenThemUntilTheyAreDescribed) {
  const Sandbox sandbox;
  sandbox.write("pick.c",
                "void pick(long n, double *restrict y, const double *x, const int *at) {\n"
                "  for (long i = 0; i < n; ++i) y[i] = x[at[i]];\n}\n");
  const auto with = [&](const std::string& options) {
    return nlohmann::json::parse(
        sandbox.bash("\"$0\" predict pick.c -m xeon-6148 -p n=1e8 --json " + options).output);
  };
  const auto unknown = with(""), random = with("--locality x=0");
  EXPECT_THAT(unknown.at("range_cause").dump(), HasSubstr("--locality"));
  EXPECT_GE(unknown.at("seconds_range").at(1), random.at("seconds"));
  EXPECT_GT(width_of(unknown), 1.5 * width_of(random));
}

const std::string case_inputs = CYCLECAST_SOURCE_DIR "/tests/cases/inputs/";

TEST(Ranges, CompareSaysWhenItCannotTell) {
  const auto against = [](const std::string& machine) {
    return Sandbox().cyclecast({"compare", case_inputs + "float_scale.c", "-p", "n=1000", "--cores", "1",
                                "--json", "-m", "xeon-6148", "-m", machine});
  };
  EXPECT_TRUE(ended(against("xeon-6248"), 0, {"cannot tell them apart"}));
  EXPECT_THAT(against("epyc-9755").output,
              testing::AllOf(HasSubstr("times as fast"), testing::Not(HasSubstr("cannot tell"))));
}

TEST(Smt, SiblingsFillTheWaitsOfAChainButNotOfPorts) {
  const auto gain = [](const std::string& input, const std::string& size) {
    return report_on(input, "xeon-6148", {"-p", size}).at("seconds").get<double>() /
           report_on(input, "xeon-6148", {"-p", size, "--smt", "2"}).at("seconds").get<double>();
  };
  EXPECT_GT(gain("least.c", "n=1e6"), 1.2);
  EXPECT_LT(gain("float_scale.c", "n=1e6"), 1.05);
  EXPECT_TRUE(refused(
      Sandbox().cyclecast({"predict", case_inputs + "least.c", "-m", "graviton3", "-p", "n=9", "--smt", "2"}),
      {"--smt 2"}));
}

}  // namespace
}  // namespace cyclecast
