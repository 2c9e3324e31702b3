#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/report/layout.hpp"
#include "engine/report/plot/bars.hpp"
#include "engine/report/plot/pictures.hpp"
#include "engine/report/plot/selection.hpp"

namespace cyclecast::plot {
namespace {

// Kind 0 is T_OL, and kind 1 + level the term of that level.
std::vector<SegmentKind> term_kinds(const Machine& machine) {
  constexpr std::array cache_links{colour::yellow, colour::orange, colour::purple, colour::green,
                                   colour::grey};
  std::vector<SegmentKind> kinds{{"T_OL: arithmetic", colour::blue}, {"T_nOL: loads, stores", colour::sky}};
  for (std::size_t link = 0; link < machine.caches.size(); ++link) {
    const bool to_memory = link + 1 == machine.caches.size();
    kinds.push_back(
        {machine.link_name(link), to_memory ? colour::vermilion : cache_links[link % cache_links.size()]});
  }
  kinds.push_back({"refinements", colour::light});
  return kinds;
}

BarRow ecm_row(std::string name, const Ecm& ecm, const Machine& machine,
               const std::vector<SegmentKind>& kinds) {
  const auto segment = [&](std::size_t kind, CyclesPerCl cycles) {
    const std::string& title = kinds[kind].title;
    const std::string number = figure(cycles.value);
    return Segment{kind, cycles.value, {title.substr(0, title.find(':')) + ": " + number, number}};
  };
  BarRow row{std::move(name), {{{segment(0, ecm.overlapping)}}}, ecm.total.value, figure(ecm.total.value)};

  std::optional<std::size_t> shared_lane;
  for (std::size_t level = 0; level <= ecm.transfers.size(); ++level) {
    const CyclesPerCl term = level == 0 ? ecm.non_overlapping : ecm.transfers[level - 1];
    if (term.value <= 0) continue;
    const bool overlaps = machine.overlaps(level);
    if (overlaps || !shared_lane) row.lanes.emplace_back();
    if (!overlaps && !shared_lane) shared_lane = row.lanes.size() - 1;
    row.lanes[overlaps ? row.lanes.size() - 1 : *shared_lane].segments.push_back(segment(level + 1, term));
  }
  const CyclesPerCl refinements = ecm.total - ecm.textbook;
  if (refinements.value > 0) {
    std::ranges::max_element(row.lanes, {}, &Lane::length)
        ->segments.push_back(segment(kinds.size() - 1, refinements));
  }
  return row;
}

}  // namespace

Chart ecm_chart(const Exhibit& exhibit) {
  const Prediction& prediction = exhibit.explanation.prediction;
  const Machine& machine = exhibit.explanation.machine;
  Bars bars{.title = fmt::format("ECM terms: {}, one core", subject_of(prediction)),
            .axis = "Cycles per cache line of work",
            .mark_title = "prediction, range",
            .kinds = term_kinds(machine),
            .notes = {"Bars above each other overlap in time; bars in a line add up. Refinements, "
                      "such as one core's limited misses in flight, are listed in the report."}};
  if (prediction.cores > 1) {
    bars.notes.push_back(fmt::format("The traffic is that of caches shared by {} cores.", prediction.cores));
  }
  // A workload repeats its loops in each call, so one row stands for a kernel.
  std::vector<int> loops;
  std::vector<std::string> names;
  for (const KernelPrediction& kernel : prediction.kernels) {
    const bool one_row = prediction.program->order == CallOrder::in_turn || kernel.loops.size() == 1;
    for (const int loop : one_row ? std::vector{kernel.main_loop} : kernel.loops) {
      const int line = prediction.loops[loop].site.position.line;
      loops.push_back(loop);
      names.push_back(one_row ? kernel.name : fmt::format("{}, line {}", kernel.name, line));
    }
  }
  if (loops.size() < prediction.loops.size())
    bars.notes.emplace_back("A row shows the longest loop of its kernel.");
  std::vector<Seconds> times;
  for (const int loop : loops) times.push_back(prediction.loops[loop].seconds());
  for (const std::size_t i : longest(times, 2 * most_series, bars.notes)) {
    bars.rows.push_back(ecm_row(names[i], prediction.loops[loops[i]].result->ecm, machine, bars.kinds));
    const Range& range = exhibit.explanation.ranges.loops[loops[i]];
    BarRow& row = bars.rows.back();
    if (range.high.value <= 0) continue;
    Lane& lane = *std::ranges::max_element(row.lanes, {}, &Lane::length);
    lane.low = *row.mark * (range.low / range.causes.time());
    lane.high = *row.mark * (range.high / range.causes.time());
  }
  return bar_chart(bars);
}

}  // namespace cyclecast::plot
