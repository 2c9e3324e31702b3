#include <gmock/gmock.h>

#include "engine/support/error.hpp"
#include "tests/support/sandbox.hpp"
#include "validation/against/score.hpp"

namespace cyclecast {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

std::vector<RecordedRun> runs_in(std::string_view table) {
  return read_runs(Sandbox().write("runs.csv", table));
}

TEST(RunTable, ReadsTheSameRunHoweverItWasSaved) {
  for (const char* table : {
           "machine,input,sizes,cores,measured\ngrace,a.c,n=100 m=3,2,36.5\n",
           "\xef\xbb\xbfMachine, Input ,SIZES,Cores,Measured\r\ngrace, a.c ,\"n=100 m=3\",2,36.5\r\n,,,,\r\n",
           "machine;input;sizes;cores;measured\ngrace;a.c;n=100 m=3;2;36,5",
           "# Ours\n\nmeasured\tmachine\tinput\tsizes\tcores\tnote\n36.5\tgrace\ta.c\tm=3  "
           "n=1e2\t2.0\tquiet\n",
       }) {
    const auto runs = runs_in(table);
    ASSERT_EQ(runs.size(), 1) << table;
    EXPECT_EQ(runs[0].machine, "grace");
    EXPECT_EQ(runs[0].request.input.filename(), "a.c");
    EXPECT_EQ(runs[0].conditions.sizes, (std::map<std::string, double>{{"n", 100}, {"m", 3}}));
    EXPECT_EQ(runs[0].conditions.team.cores, 2);
    EXPECT_EQ(runs[0].measured, 36.5);
  }
}

TEST(RunTable, KeepsQuotesSeparatorsAndLineEndsWithinCells) {
  const auto runs = runs_in(
      "Our runs, \"2024\n"
      "name;input;flags;measured\n"
      "\"a;\"\"b\"\"\nc\\d\";a.c;-O2 \"-DX=1 + 2\";1\n"
      "3.5\" für; \"a.c\" ;\"\"\"-DY= 3\"\"\";2,5\n");
  ASSERT_EQ(runs.size(), 2);
  EXPECT_EQ(runs[0].name, "a;\"b\"\nc\\d");
  EXPECT_THAT(runs[0].request.build.flags, ElementsAre("-O2", "-DX=1 + 2"));
  EXPECT_EQ(runs[1].name, "3.5\" für");
  EXPECT_THAT(runs[1].request.build.flags, ElementsAre("-DY= 3"));
  EXPECT_EQ(runs[1].line, 5);
  EXPECT_EQ(runs[1].measured, 2.5);
}

TEST(RunTable, NamesTheLineOfAFault) {
  for (const auto& [row, message] : {std::pair{"a.c,n=1,1,fast", "runs.csv:3: measured is 'fast'"},
                                     {"a.c,n=1,1,-3", "runs.csv:3: measured is '-3'"},
                                     {"a.c,n=1,1,\"1,234\"", "runs.csv:3: measured is '1,234'"},
                                     {"a.c,n,1,3", "runs.csv:3: 'n' is not a size"},
                                     {"a.c,n=1,1.5,3", "runs.csv:3: cores is '1.5'"},
                                     {",n=1,1,3", "runs.csv:3: there is no 'input'"},
                                     {"a.c,n=1,m=2,1,3", "runs.csv:3: there are more cells"},
                                     {"\"a.c,n=1,1,3", "runs.csv:3: a quote is never closed"}}) {
    const std::string table = std::string("input,sizes,cores,measured\na.c,n=1,1,1\n") + row;
    EXPECT_THAT([&] { runs_in(table); }, ThrowsMessage<InputError>(HasSubstr(message)));
  }
  EXPECT_THAT([] { runs_in("a,b\n1,2\n"); }, ThrowsMessage<InputError>(HasSubstr("no header")));
  EXPECT_THAT([] { runs_in("input,measured\na.c,\n"); }, ThrowsMessage<InputError>(HasSubstr("no row has")));
}

TEST(RunTable, AStencilRowIsACubeAtItsVectorWidth) {
  const auto runs =
      runs_in("machine,stencil,n,threads,meas_cy_cl,simd_bits,clock_ghz\ngrace,star,60,4,20,64,2.3\n");
  EXPECT_TRUE(runs.at(0).request.input.string().ends_with("kernels/star.c"));
  EXPECT_EQ(runs[0].conditions.sizes.at("*"), 60);
  EXPECT_THAT(runs[0].request.build.flags, ElementsAre("-fno-vectorize", "-fno-slp-vectorize"));
  EXPECT_DOUBLE_EQ(runs[0].clock->value, 2.3e9);
}

TEST(Score, SumsUpAbsoluteErrorsByTeam) {
  std::vector<ScoredRun> runs;
  for (const double error : {0.1, -0.2, 0.3, 0.5}) runs.push_back({.predicted = 1, .error = error});
  runs.back().run.conditions.team.cores = 2;
  runs.push_back({.reason = "not predicted"});
  const auto groups = summarise(runs);
  const auto all = [&](ScoredGroup::Cores cores) {
    return *std::ranges::find_if(
        groups, [&](const auto& group) { return group.name == "all" && group.cores == cores; });
  };
  EXPECT_DOUBLE_EQ(all(ScoredGroup::Cores::one).errors.median, 0.2);
  EXPECT_DOUBLE_EQ(all(ScoredGroup::Cores::one).errors.percentile_90, 0.28);
  EXPECT_DOUBLE_EQ(all(ScoredGroup::Cores::several).errors.median, 0.5);
  EXPECT_EQ(all(ScoredGroup::Cores::any).rows, 4);
}

}  // namespace
}  // namespace cyclecast
