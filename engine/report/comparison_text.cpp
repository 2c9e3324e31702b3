#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "engine/report/comparison_report.hpp"
#include "engine/report/csv.hpp"
#include "engine/report/labels.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

void add_run_cells(std::vector<std::string>& cells, const ComparedRun& run, bool per_iteration,
                   bool with_updates) {
  cells.push_back(run.seconds ? readable(*run.seconds) + (per_iteration ? "/it" : "") : "-");
  cells.push_back(run.seconds ? spread_text(run.range) : "-");
  if (with_updates) cells.push_back(run.updates_per_second ? figure(*run.updates_per_second / 1e6) : "-");
  cells.push_back(run.speed_up ? factor_text(*run.speed_up) : "-");
  cells.emplace_back(run.bound                ? name_of(*run.bound)
                     : run.bottleneck.empty() ? "-"
                                              : std::string_view(run.bottleneck));
}

}  // namespace

Table comparison_table(const Comparison& comparison) {
  const bool with_updates = std::ranges::any_of(
      comparison.cases, [](const ComparedCase& one) { return one.one_core.updates_per_second.has_value(); });
  std::vector<std::string> heading{"machine", "variant", "one core", "range",    "speed-up",  "bottleneck",
                                   "cores",   "time",    "range",    "speed-up", "bottleneck"};
  if (with_updates) {
    for (const int column : {9, 4}) heading.insert(heading.begin() + column, "Mupdates/s");
  }
  Table table(with_updates ? "llrrrrlrrrrrl" : "llrrrlrrrrl", std::move(heading));
  for (const ComparedCase& one : comparison.cases) {
    std::vector cells{one.machine, one.variant};
    add_run_cells(cells, one.one_core, one.per_iteration, with_updates);
    cells.push_back(one.device.empty() ? std::to_string(one.team.cores) : "GPU");
    add_run_cells(cells, one.team, one.per_iteration, with_updates);
    table.add(std::move(cells));
  }
  return table;
}

std::string baseline_note(const Comparison& comparison) {
  const ComparedCase& first = comparison.cases.front();
  return fmt::format(
      "Speed-ups are over {} on {}: one core against one core, and each team{} against its {}.",
      first.variant, first.machine, comparison.cases.back().device.empty() ? "" : " or device",
      counted(first.team.cores, "core"));
}

void write_comparison_text(std::ostream& out, const Comparison& comparison, const Vocabulary& words,
                           Style style) {
  comparison_table(comparison).write(out);
  out << '\n';
  write_wrapped(out, "", baseline_note(comparison));
  for (const Phrase& sentence : comparison.verdict)
    write_wrapped(out, "", style.strong(sentence.text(words)));
  for (const ComparedCase& one : comparison.cases) {
    if (one.failure.empty()) continue;
    write_wrapped(out, style.warning("No time: "),
                  fmt::format("{} on {}: {}", one.variant, one.machine, one.failure.text(words)));
  }
  write_list(out, "Assumptions", texts_of(comparison.assumptions, words));
}

void write_comparison_csv(std::ostream& out, const Comparison& comparison, const Vocabulary& words) {
  CsvWriter csv(out);
  csv.texts({"machine", "variant", "cores", "seconds", "seconds_per_iteration", "updates_per_second",
             "speed_up", "speed_up_on_machine", "bottleneck", "bound", "reason", "seconds_low",
             "seconds_high"});
  csv.end_row();
  for (const ComparedCase& one : comparison.cases) {
    for (const ComparedRun* run : {&one.one_core, &one.team}) {
      if (run == &one.one_core && !one.device.empty()) continue;
      csv.text(one.machine);
      csv.text(one.variant);
      csv.exact(run->cores);
      for (const bool per_iteration : {false, true}) {
        const bool given = run->seconds && one.per_iteration == per_iteration;
        csv.number(given ? std::optional(run->seconds->value) : std::nullopt);
      }
      for (const auto& value : {run->updates_per_second, run->speed_up, run->speed_up_here})
        csv.number(value);
      csv.text(run->bottleneck);
      csv.text(run->bound ? name_of(*run->bound) : "");
      csv.text(one.failure.text(words));
      for (const Seconds end : {run->range.low, run->range.high})
        csv.number(run->seconds && !one.per_iteration ? std::optional(end.value) : std::nullopt);
      csv.end_row();
    }
  }
}

}  // namespace cyclecast
