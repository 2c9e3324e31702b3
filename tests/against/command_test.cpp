#include <nlohmann/json.hpp>

#include "tests/cli/expectations.hpp"

namespace cyclecast {
namespace {

constexpr const char* jacobi_source = CYCLECAST_SOURCE_DIR "/validation/against/kernels/stencils.c";

// Hammer et al. (PMBS 2015) give {9.5 || 8 | 10 | 6 | 12.7} = 36.7 cy/CL, and measured 36.4.
TEST(Published, JacobiOnSandyBridgeHasTheTextbookTerms) {
  const Outcome outcome = Sandbox().cyclecast(
      {"predict", jacobi_source, "-f", "jacobi2d_5pt", "-m", "xeon-e5-2680", "-p", "*=6000", "--json"});
  ASSERT_TRUE(ended(outcome, 0));
  const auto loop = nlohmann::json::parse(outcome.output).at("loops").at(0);
  const std::array published{10.0, 6.0, 12.7};
  for (int link = 0; link < 3; ++link) {
    EXPECT_NEAR(loop.at("traffic").at(link).at("cycles").get<double>(), published[link],
                published[link] / 10);
  }
  EXPECT_NEAR(loop.at("ecm").at("MEM").get<double>(), 36.7, 3.67);
}

TEST(Against, ScoresEachRowAndSaysWhyOneHasNoPrediction) {
  const Sandbox sandbox;
  sandbox.write("runs/copy.c", "void twice(int n, double* a) { for (int i = 0; i < n; i++) a[i] *= 2; }\n");
  const auto alone = nlohmann::json::parse(
      sandbox
          .cyclecast({"predict", "runs/copy.c", "-m", "xeon-6148", "-p", "n=1e8", "--cores", "4", "--json"})
          .output);
  sandbox.write("runs/table.csv",
                "input,sizes,cores,measured,measured_seconds\n"
                "copy.c,n=1e8,4,10,\ncopy.c,n=1e8,4,,0.5\ncopy.c,n=1e8,99,10,\n");
  const Outcome outcome =
      sandbox.cyclecast({"validate", "--against", "runs/table.csv", "-m", "xeon-6148", "--json"});
  ASSERT_TRUE(ended(outcome, 1, {"physical cores"}));
  const auto results = nlohmann::json::parse(outcome.output).at("results");
  EXPECT_DOUBLE_EQ(results.at(0).at("predicted"), alone.at("loops").at(0).at("cycles_per_cl"));
  EXPECT_DOUBLE_EQ(results.at(1).at("error"), alone.at("seconds").get<double>() / 0.5 - 1);
  EXPECT_EQ(results.at(2).at("status"), "unsupported");
}

TEST(Against, RefusesOptionsThatMeasure) {
  EXPECT_TRUE(refused(Sandbox().cyclecast({"validate", "stream", "--against", "t.csv"}), {"from the table"}));
  EXPECT_TRUE(refused(Sandbox().cyclecast({"validate", "--against", "t.csv"}), {"t.csv"}));
}

// The debug information names such a file by its whole path.
TEST(Published, ASourceFarFromTheWorkingFolderIsMatched) {
  const Sandbox sandbox;
  const std::string source = sandbox.write("far.c", "void f(int n, double* a) { while (n--) a[n] *= 2; }\n");
  EXPECT_TRUE(ended(
      sandbox.bash("cd /usr && \"$0\" predict \"$SOURCE\" -m xeon-6148 -p n=1000", {"SOURCE=" + source}), 0));
}

}  // namespace
}  // namespace cyclecast
