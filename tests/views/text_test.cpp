#include <gmock/gmock.h>

#include <sstream>

#include "engine/report/csv.hpp"
#include "engine/report/page/page.hpp"
#include "engine/report/plot/chart.hpp"
#include "engine/report/prediction_report.hpp"
#include "engine/report/printable.hpp"
#include "tests/evaluation/plans.hpp"

namespace cyclecast {
namespace {

std::string csv_cell(std::string_view text) {
  std::ostringstream out;
  CsvWriter csv(out);
  csv.text(text);
  csv.end_row();
  return out.str();
}

TEST(Csv, KeepsNamesFromBecomingFormulasOrCells) {
  EXPECT_EQ(csv_cell("jacobi"), "jacobi\n");
  EXPECT_EQ(csv_cell("=1+1"), "'=1+1\n");
  EXPECT_EQ(csv_cell("\t@SUM(A1)"), "' @SUM(A1)\n");
  EXPECT_EQ(csv_cell("-x"), "'-x\n");
  EXPECT_EQ(csv_cell("f<a,\"b\">"), "\"f<a,\"\"b\"\">\"\n");
  EXPECT_EQ(csv_cell("a;=1\nb"), "\"a;=1 b\"\n");
}

TEST(Csv, WritesNumbersWithoutQuotes) {
  std::ostringstream out;
  CsvWriter csv(out);
  csv.exact(1e12 + 1);
  csv.exact(-0.25);
  csv.number(1.0 / 3);
  csv.number({});
  csv.end_row();
  EXPECT_EQ(out.str(), "1000000000001,-0.25,0.3333333,\n");
}

TEST(Printable, LeavesOneLineOfValidText) {
  EXPECT_EQ(printable("größe 格子 𝜌"), "größe 格子 𝜌");
  EXPECT_EQ(printable("a\nb\x1b"), "a b ");
  EXPECT_EQ(printable("gr\xF6n\xC3"), "gr\uFFFDn\uFFFD");
  EXPECT_EQ(printable("d\xE9j\xE0 vu"), "d\uFFFDj\uFFFD vu");  // Latin-1 takes no letter with it.
  EXPECT_EQ(printable("\xC0\xBC"), "\uFFFD\uFFFD");            // An overlong '<'.
}

TEST(Shortened, KeepsBothEndsAndWholeCharacters) {
  std::string name = "first";
  for (int i = 0; i < 100; ++i) name += "é";
  const std::string text = plot::shortened(name + "last", 200);
  EXPECT_THAT(text, ::testing::AllOf(::testing::StartsWith("first"), ::testing::EndsWith("last")));
  EXPECT_LE(plot::text_width(text), 200);
  EXPECT_EQ(printable(text), text);
}

TEST(PredictionText, WithholdsTheTotalForAnUnknownThatIsNoLoops) {
  Plan plan = testing::jacobi_plan(6000);
  plan.diagnostics.push_back(testing::unpriced_weight({}));
  std::ostringstream out;
  write_prediction_text(out, testing::explained(plan), plain_words);
  EXPECT_THAT(out.str(),
              ::testing::HasSubstr("no total, with a part unsupported; what is modelled takes 69.7 ms\n"));
  EXPECT_THAT(out.str(), ::testing::ContainsRegex("\npart of .*: unsupported\n.*weight"));
}

TEST(PredictionText, ListsASharedNoteOnceWithItsLoops) {
  static constexpr DiagnosticOf<int> unrolled{"unrolled", Role::note, "unrolled by {0}", ""};
  Plan plan = testing::workload_plan(1000);
  plan.loops[0].diagnostics = plan.loops[2].diagnostics = {unrolled({}, 4)};
  plan.loops[1].diagnostics = {unrolled({}, 2)};
  std::ostringstream out;
  write_prediction_text(out, testing::explained(plan), plain_words, {}, true);
  EXPECT_THAT(out.str(),
              ::testing::HasSubstr("\nNotes\n  - unrolled by 4 (smooth, line 4; divide, line 4)\n\n"));
  EXPECT_EQ(out.str().find("unrolled by 4"), out.str().rfind("unrolled by 4"));
  EXPECT_LT(out.str().find("unrolled by 2"), out.str().find("\nNotes"));
}

TEST(Page, EscapesAllText) {
  const std::string name = "<script>\"&";
  Page page(name);
  page.verdict(name, {name});
  page.list({name});
  page.preformatted(name);
  Table table("l");
  table.add({name});
  page.table(table);
  page.begin_fold(name);
  page.end_fold();
  EXPECT_THAT(page.html(), ::testing::Not(::testing::HasSubstr("<script")));
  EXPECT_THAT(page.html(), ::testing::HasSubstr("<li>&lt;script&gt;&quot;&amp;</li>"));
}

}  // namespace
}  // namespace cyclecast
