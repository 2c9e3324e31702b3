#include "tests/pages/inputs.hpp"

namespace cyclecast {
namespace {

using ::testing::HasSubstr;
using SweepCommand = Typing;

TEST_F(SweepCommand, GivesWhatPredictGivesAtEachPoint) {
  const auto points = json_of(
      "sweep jacobi.c -m xeon-e5-2680 -p n,m=600:6000:2 --set clock=2GHz:3GHz:2 --cores 1:4:2")["points"];
  ASSERT_EQ(points.size(), 8);
  EXPECT_EQ(points[5]["values"], nlohmann::json({{"n,m", 6000}, {"clock", 2e9}, {"cores", 4}}));
  const auto single = json_of("predict jacobi.c -m xeon-e5-2680 -p '*=6000' --set clock=2GHz --cores 4");
  EXPECT_EQ(points[5]["seconds"], single["seconds"]);
  EXPECT_EQ(points[5]["loops"][0]["cycles_per_cl"], single["loops"][0]["cycles_per_cl"]);
}

TEST_F(SweepCommand, WritesAHeaderAndARowPerPointAndLoop) {
  const Outcome outcome = type("sweep sums.c -m xeon-e5-2680 -p length=100:1e8:50:log --csv");
  const auto rows = split(trimmed(outcome.output), '\n');
  ASSERT_EQ(rows.size(), 101);
  EXPECT_THAT(rows.front(), ::testing::StartsWith("length,function,line,status,cycles_per_cl,seconds,"));
  EXPECT_THAT(rows.back(), ::testing::StartsWith("100000000,scale,7,ok,"));
  for (const std::string& row : rows) EXPECT_EQ(split(row, ',').size(), split(rows.front(), ',').size());
}

// Four rows of n doubles lie between a line's use and its reuse: 32 KiB hold them up to n = 1024.
TEST_F(SweepCommand, FindsLayerConditionsBetweenItsPoints) {
  const auto breaks =
      json_of("sweep jacobi.c -m xeon-e5-2680 -p n=100:1e5:2 -p m=1e6 --plot breaks.svg")["breaks"];
  ASSERT_EQ(breaks.size(), 2);
  EXPECT_EQ(breaks[0]["cache"], "L1");
  EXPECT_NEAR(breaks[0]["value"].get<double>(), 1024, 20);
  EXPECT_NEAR(breaks[1]["value"].get<double>(), 8192, 160);
  EXPECT_THAT(file("breaks.svg"), HasSubstr("layer condition in L2"));
}

TEST_F(SweepCommand, CompilesAgainForAnotherTarget) {
  const auto points =
      json_of("sweep jacobi.c -m xeon-e5-2680 -p '*=32' --set target.cpu=westmere:sandybridge")["points"];
  EXPECT_NE(points[0]["seconds"], points[1]["seconds"]);
  EXPECT_EQ(points[1]["seconds"], json_of("predict jacobi.c -m xeon-e5-2680 -p '*=32'")["seconds"]);
}

TEST_F(SweepCommand, OverridesTheSizeThatTheOnlyCallerFixes) {
  sandbox.write("main.c",
                "double x[4000];\nstatic void f(int n) { for (int i = 0; i < n; ++i) x[i] *= 3; }\n"
                "int main(void) { f(8); }\n");
  const auto points = json_of("sweep main.c -f f -m xeon-e5-2680 -p n=2000:8:2")["points"];
  EXPECT_EQ(points[0]["seconds"], json_of("predict main.c -f f -m xeon-e5-2680 -p n=2000")["seconds"]);
}

TEST_F(SweepCommand, WithholdsTheFiguresOfALoopThatIsNotModelled) {
  EXPECT_TRUE(ended(type("sweep unknown.c -m xeon-e5-2680 -p n=10:20:2 --csv --plot none.svg"), 1,
                    {"10,apply,3,unsupported,,,", "mystery"}));
}

TEST_F(SweepCommand, DrawsSizesOnARoofline) {
  ASSERT_TRUE(ended(
      type("sweep jacobi.c -m xeon-e5-2680 -p n,m=16:1e5:9 --log --plot r.svg --plot-kind roofline"), 0));
  EXPECT_THAT(file("r.svg"), HasSubstr("n,m = 100000"));
}

TEST_F(SweepCommand, RefusesWithACure) {
  const std::string start = "sweep jacobi.c -m xeon-e5-2680 -p '*=100' ";
  EXPECT_TRUE(refused(type(start), {"nothing varies"}));
  EXPECT_TRUE(refused(type(start + "-p n=1:9:x"), {"-p n=1:9:x", "FROM:TO:COUNT"}));
  EXPECT_TRUE(refused(type(start + "-p n=10:1e6:1000 -p m=10:1e6:1000"), {"limit of 100000"}));
  EXPECT_TRUE(refused(type(start + "-p n=10:20:2 -p n=30:40:2"), {"two ranges"}));
  EXPECT_TRUE(refused(type(start + "--cores 15:18"), {"physical cores"}));
  EXPECT_TRUE(refused(type(start + "--cores 1:2 --plot x.jpg"), {".svg, .png or .pdf"}));
  EXPECT_TRUE(refused(type(start + "--cores 1:2 --plot x.svg --plot-kind cycels"), {"'cycles'"}));
}

}  // namespace
}  // namespace cyclecast
