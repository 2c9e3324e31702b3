#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "engine/machine/catalogue.hpp"
#include "engine/report/plot/gnuplot.hpp"
#include "engine/report/plot/labelling.hpp"
#include "engine/report/plot/pictures.hpp"
#include "tests/evaluation/plans.hpp"
#include "tests/support/sandbox.hpp"

namespace cyclecast::plot {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

Exhibit exhibit_on(const Machine& machine, const Plan& plan = testing::jacobi_plan(6000)) {
  Exhibit exhibit{explain(plan, machine, {}), ceilings(machine, {}, 8)};
  const Prediction& prediction = exhibit.explanation.prediction;
  for (const auto& kernel : prediction.kernels)
    exhibit.rates.push_back(rates_of(prediction, kernel, exhibit.explanation.loops));
  return exhibit;
}

// Copies of the one kernel, whose rates and intensities differ by up to the factor `spread`.
Exhibit crowded(Exhibit exhibit, std::size_t kernels, double spread, std::mt19937& random) {
  const auto factor = [&] { return std::pow(spread, static_cast<double>(random() % 1000) / 1000); };
  Prediction& prediction = exhibit.explanation.prediction;
  prediction.program = std::make_shared<Program>(Program{.order = CallOrder::in_turn});
  prediction.kernels.resize(kernels, prediction.kernels.front());
  exhibit.explanation.kernels.resize(kernels, exhibit.explanation.kernels.front());
  exhibit.rates.resize(kernels, exhibit.rates.front());
  for (std::size_t i = 0; i < kernels; ++i) {
    prediction.kernels[i].name = "K" + std::to_string(i) + " cell-centred gradient";
    exhibit.rates[i].flops *= 1 / factor();
    const double shift = factor();
    for (auto& intensity : exhibit.rates[i].intensities) *intensity *= shift;
  }
  return exhibit;
}

::testing::AssertionResult is_legible(const Chart& chart) {
  for (auto label = chart.labels.begin(); label != chart.labels.end(); ++label) {
    if (label->text.empty()) continue;
    for (const Point corner : outline_of(*label)) {
      if (corner.x >= 0 && corner.x <= chart.width && corner.y >= 0 && corner.y <= chart.height) continue;
      return ::testing::AssertionFailure() << label->text << " is cut off";
    }
    for (auto other = chart.labels.begin(); other != label; ++other) {
      if (other->text.empty() || !overlap(outline_of(*label), outline_of(*other))) continue;
      return ::testing::AssertionFailure() << label->text << " collides with " << other->text;
    }
  }
  return ::testing::AssertionSuccess();
}

const Series& series_named(const Chart& chart, std::string_view title) {
  return chart.series.at(std::ranges::find(chart.series, title, &Series::title) - chart.series.begin());
}

TEST(Labels, OverlapOnlyWhereTheirTurnedOutlinesDo) {
  const Label slanted{.text = "a long slanted label", .at = {0, 0}, .degrees = 45};
  EXPECT_TRUE(overlap(outline_of(slanted), outline_of({.text = "x", .at = {50, 50}})));
  EXPECT_FALSE(overlap(outline_of(slanted), outline_of({.text = "x", .at = {70, 10}})));
}

TEST(Charts, KeepLabelsApartInACrowd) {
  std::mt19937 random(11);
  for (const char* machine : {"xeon-e5-2680", "a64fx"}) {
    const Exhibit one = exhibit_on(load_machine(machine));
    for (const auto& [kernels, spread] : {std::pair{3, 1.0}, {9, 1.0}, {9, 2.0}, {30, 10.0}}) {
      const Exhibit exhibit = crowded(one, kernels, spread, random);
      for (const auto kind : {RooflineKind::classic, RooflineKind::hierarchical}) {
        EXPECT_TRUE(is_legible(roofline_chart(exhibit, kind))) << machine << ' ' << kernels;
      }
      EXPECT_TRUE(is_legible(ecm_chart(exhibit)));
      EXPECT_TRUE(is_legible(scaling_chart(exhibit.explanation)));
    }
  }
}

TEST(Charts, TellSeriesApartWithoutColour) {
  for (std::size_t i = 0; i < most_series; ++i) {
    for (std::size_t j = 0; j < i; ++j) {
      EXPECT_TRUE(series_pen(i).marker != series_pen(j).marker || series_pen(i).dash != series_pen(j).dash);
    }
  }
}

TEST(RooflineChart, PutsAKernelAtItsIntensityAndRate) {
  const Exhibit exhibit = exhibit_on(load_machine("xeon-e5-2680"));
  const auto place = [&](RooflineKind kind) {
    return series_named(roofline_chart(exhibit, kind), "jacobi").paths[0][0];
  };
  EXPECT_NEAR(place(RooflineKind::classic).x, 4.0 / 24, 1e-3);
  EXPECT_NEAR(place(RooflineKind::cache_aware).x, 4.0 / 40, 1e-9);
  EXPECT_NEAR(place(RooflineKind::classic).y,
              exhibit.explanation.prediction.loops[0].result->flop_rate().value / 1e9, 1e-9);
}

TEST(RooflineChart, SaysWhyAKernelWithoutFlopsIsMissing) {
  Plan plan = testing::jacobi_plan(6000);
  plan.loops[0].core->work.flops = {};
  const Chart chart = roofline_chart(exhibit_on(load_machine("xeon-e5-2680"), plan), RooflineKind::classic);
  EXPECT_THAT(drawn(chart, Format::svg), HasSubstr("jacobi has no flops"));
}

TEST(EcmChart, LinesUpOnlyTheTermsThatDoNotOverlap) {
  Machine machine = load_machine("xeon-e5-2680");
  machine.memory.bandwidth.copy = {40.8e9};  // Behind the published terms.
  Exhibit exhibit = exhibit_on(machine);
  const auto box = [&](std::string_view term) { return series_named(ecm_chart(exhibit), term).boxes.at(0); };
  EXPECT_NEAR(box("L1-L2").left, 8, 0.05);
  EXPECT_NEAR(box("L3-MEM").right, 36.7, 0.1);
  EXPECT_EQ(box("L1-L2").top, box("L3-MEM").top);
  exhibit.explanation.machine.memory.overlap = true;
  EXPECT_EQ(box("L3-MEM").left, 0);
  EXPECT_LE(box("L3-MEM").top, box("L1-L2").bottom);
}

TEST(DataFlowChart, JoinsAWriteToItsRead) {
  const Chart chart =
      data_flow_chart({.nodes = {{"first", 0.5}, {"second", 0.5}},
                       .edges = {{0, 1, "a"}, {.from = 1, .to = 0, .array = "b", .next_pass = true}}});
  const auto& line = series_named(chart, "handed on").paths.at(0);
  EXPECT_EQ(line[0].x, line[1].x);
  EXPECT_GT(line[0].y, line[1].y);
  EXPECT_EQ(series_named(chart, "into the next pass").paths.size(), 2);
  EXPECT_TRUE(is_legible(chart));
}

TEST(AgreementChart, NamesTheMisses) {
  const Chart chart = agreement_chart("host", {{"good", "g", 10, 10.2}, {"bad", "g", 30, 20}, {"lost", "g"}});
  EXPECT_THAT(drawn(chart, Format::svg),
              ::testing::AllOf(HasSubstr("bad +50%"), Not(HasSubstr("good")), HasSubstr("1 of 3")));
  EXPECT_THAT(drawn(agreement_chart("host", {}), Format::svg), HasSubstr("</svg>"));
}

TEST(Gnuplot, WritesEachFormatAndAScriptThatRedrawsIt) {
  const Sandbox sandbox;
  const Chart chart = ecm_chart(exhibit_on(load_machine("xeon-e5-2680")));
  for (const auto& [name, magic] : {std::pair{"a.SVG", "<?xml"}, {"a.png", "\x89PNG"}, {"a.pdf", "%PDF"}}) {
    save(chart, sandbox.path(name), false);
    EXPECT_THAT(read_text(sandbox.path(name)), ::testing::StartsWith(magic));
  }
  EXPECT_EQ(sandbox.list().size(), 3);
  const std::string odd = "<it's \"`touch ran`\".svg";
  save(chart, sandbox.path(odd), true);
  EXPECT_EQ(sandbox.run({"gnuplot", "./" + odd + ".gp"}).output, read_text(sandbox.path(odd)));
  EXPECT_EQ(sandbox.list().size(), 6);
}

TEST(Gnuplot, DrawsNamesAsTheyAre) {
  Exhibit exhibit = exhibit_on(load_machine("xeon-e5-2680"));
  for (const auto& [name, in_svg] : {std::pair{"<script>x</script>", "&lt;script&gt;x&lt;/script&gt;"},
                                     {"`echo a``echo b`", "`echo a``echo b`"},
                                     {"\"; exit; '#", "\"; exit; '#"},
                                     {"=a_b^{2}@c $1 %s\\n", "=a_b^{2}@c $1 %s\\n"},
                                     {"a\nexit\xFF", "a exit\uFFFD"},
                                     {"&#x3c;\\U+003C", "&amp;\u200B#x3c;\\\u200BU+003C"}}) {
    exhibit.explanation.prediction.kernels[0].name = name;
    EXPECT_THAT(drawn(ecm_chart(exhibit), Format::svg), HasSubstr(in_svg));
    EXPECT_THAT(drawn(scaling_chart(exhibit.explanation), Format::svg), HasSubstr(in_svg));
  }
}

}  // namespace
}  // namespace cyclecast::plot
