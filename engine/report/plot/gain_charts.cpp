#include <fmt/core.h>

#include <algorithm>

#include "engine/report/layout.hpp"
#include "engine/report/plot/bars.hpp"
#include "engine/report/plot/pictures.hpp"
#include "engine/report/plot/selection.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast::plot {
namespace {

enum TeamLane : std::size_t { one_core_lane, team_lane };

std::vector<SegmentKind> team_kinds(std::string team) {
  return {{"one core", colour::sky}, {std::move(team), colour::blue}};
}

BarRow gain_row(std::string name, Gain gain, ByTeam<Ends<double>> range = {}) {
  const auto lane = [](TeamLane kind, double value, Ends<double> ends) {
    return Lane{{{kind, value}}, factor_text(value), ends.low, ends.high};
  };
  return {std::move(name),
          {lane(one_core_lane, gain.one_core, range.one_core), lane(team_lane, gain.team, range.team)}};
}

Bars gain_bars(const Advice& advice, std::string_view title) {
  return {.title = fmt::format("{}: {}", title, subject_of(advice.explanation.prediction)),
          .axis = "Predicted speed-up of the whole input",
          .kinds = team_kinds(counted(advice.team, "core"))};
}

Lane compared_lane(TeamLane kind, const ComparedRun& run, bool per_iteration) {
  if (!run.seconds) return {.text = run.cores == 0 && kind == one_core_lane ? "" : "not modelled"};
  const std::string facts =
      fmt::format("{}{} on {}, {}-bound", readable(*run.seconds), per_iteration ? "/it" : "",
                  run.cores == 0 ? "the device" : counted(run.cores, "core"),
                  run.cores == 0 ? run.bottleneck : name_of(run.bound.value_or(BoundBy::core)));
  if (!run.speed_up) return {.text = facts};
  return {{{kind, *run.speed_up}},
          fmt::format("{:.2f}x: {}", *run.speed_up, facts),
          run.speed_up_range->low,
          run.speed_up_range->high};
}

}  // namespace

Chart gains_chart(const Advice& advice) {
  constexpr std::size_t most_rows = 20;
  Bars bars = gain_bars(advice, "Gains from changing the code");
  if (!advice.changes.empty()) bars.mark_title = "range";
  bars.rows.push_back(gain_row("as it is", {1, 1}));
  for (std::size_t i = 0; i < std::min(advice.changes.size(), most_rows); ++i) {
    const Change& change = advice.changes[i];
    const std::string place = change.kernel.empty() ? "" : ": " + change.kernel;
    bars.rows.push_back(
        gain_row(fmt::format("{}. {}{}", i + 1, change.kind, place), change.gain, change.gain_range));
  }
  if (advice.changes.size() > most_rows) {
    bars.notes.push_back(fmt::format("Only the {} best of {} are shown.", most_rows, advice.changes.size()));
  }
  bars.notes.emplace_back(advice.changes.empty()
                              ? "No change would gain enough to be advised."
                              : "Each gain is that of one change alone; gains do not multiply.");
  return bar_chart(bars);
}

Chart upgrades_chart(const Advice& advice) {
  Bars bars = gain_bars(advice, "Gains from doubling a resource");
  for (const Upgrade& upgrade : advice.upgrades)
    bars.rows.push_back(gain_row(upgrade.resource, upgrade.gain));
  return bar_chart(bars);
}

Chart comparison_chart(const Comparison& comparison) {
  const ComparedCase& first = comparison.cases.front();
  Bars bars{
      .title = fmt::format("Speed-up over {} on {}", shortened(first.variant, 320), shortened(first.machine)),
      .axis = "Speed-up: one core against one core, team against team",
      .mark_title = "range",
      .kinds = team_kinds("team")};
  for (const ComparedCase& one : comparison.cases) {
    const std::string name = comparison.machines == 1   ? one.variant
                             : comparison.variants == 1 ? one.machine
                                                        : shortened(one.variant, 220) + " on " + one.machine;
    bars.rows.push_back({name,
                         {compared_lane(one_core_lane, one.one_core, one.per_iteration),
                          compared_lane(team_lane, one.team, one.per_iteration)}});
  }
  return bar_chart(bars);
}

}  // namespace cyclecast::plot
