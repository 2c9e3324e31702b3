#include "engine/report/page/sections.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <sstream>

#include "engine/report/labels.hpp"
#include "engine/report/plot/pictures.hpp"
#include "engine/report/prediction_report.hpp"
#include "engine/report/verdict.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

std::string without_tabs(std::string_view line) {
  constexpr std::size_t tab_stop = 8;
  std::string text;
  for (const char c : line)
    text.append(c == '\t' ? tab_stop - text.size() % tab_stop : 1, c == '\t' ? ' ' : c);
  return text;
}

void add_instructions(Page& page, const MachineVersion& steady) {
  const CoreTime& time = *steady.time;
  const std::vector<int> chain = has_telling_recurrence(time) ? time.critical_recurrence : std::vector<int>();
  std::vector<const PortPressure*> ports;
  std::vector<std::string> heading{"line", "chain", "instruction"}, totals{"", "", "cycles per trip"};
  for (const PortPressure& port : time.ports) {
    if (port.busy.value < least_pressure) continue;
    ports.push_back(&port);
    heading.push_back(port.port);
    totals.push_back(fmt::format("{:.2f}", port.busy.value));
  }
  Table table("rrl" + std::string(ports.size(), 'r'), std::move(heading));
  std::vector<std::size_t> marked;
  for (std::size_t i = 0; i < steady.instructions().size(); ++i) {
    const Instruction& instruction = steady.instructions()[i];
    const int line = instruction.origin.empty() ? 0 : instruction.origin.back().line;
    const auto link = std::ranges::find(chain, static_cast<int>(i));
    if (link != chain.end()) marked.push_back(table.rows().size());
    std::vector<std::string> cells{line > 0 ? std::to_string(line) : "",
                                   link != chain.end() ? std::to_string(link - chain.begin() + 1) : "",
                                   instruction.text};
    for (const PortPressure* port : ports) {
      const double cycles = port->by_instruction[i];
      cells.push_back(cycles < least_pressure ? "" : fmt::format("{:.2f}", cycles));
    }
    table.add(std::move(cells));
  }
  table.add(std::move(totals));
  page.paragraph("Port pressure: the cycles for which each instruction keeps each port busy.");
  page.listing(table, marked);
  page.paragraph(fmt::format("{} takes {} of a trip's {} cycles.",
                             chain.empty() ? "No recurrence is critical: the longest"
                                           : "The marked chain is the critical recurrence: it",
                             figure(time.recurrence.value), figure(time.total.value)));
}

}  // namespace

int main_loop(const Prediction& prediction) {
  const auto kernel = std::ranges::max_element(prediction.kernels, {}, seconds_of);
  return kernel == prediction.kernels.end() ? -1 : kernel->main_loop;
}

void add_unsupported_loops(Page& page, const Prediction& prediction, const Vocabulary& words) {
  for (const auto& [reason, loops] : reasons_of(prediction, words)) {
    page.warning(fmt::format("{} is not modelled: {}", loop_labels(prediction, loops), reason));
  }
}

void add_model_pictures(Page& page, const Exhibit& exhibit) {
  const Explanation& explanation = exhibit.explanation;
  if (std::ranges::none_of(explanation.prediction.loops, &LoopPrediction::runs)) return;
  page.picture(plot::ecm_chart(exhibit),
               "Where one core's time goes. A cache line of work is the iterations that fill one cache line: "
               "usually eight.");
  if (std::ranges::any_of(exhibit.rates, [](const KernelRates& rates) { return rates.flops.value > 0; })) {
    page.picture(
        plot::roofline_chart(exhibit, plot::RooflineKind::classic),
        "A kernel near a sloping line is held back by moving data, and one near a flat line by arithmetic.");
  }
  if (std::ranges::any_of(explanation.kernels,
                          [](const auto& kernel) { return kernel.scaling.points.size() > 1; })) {
    page.picture(plot::scaling_chart(explanation), "Where a line turns flat, more cores no longer help.");
  }
}

void add_kernel_table(Page& page, const Explanation& explanation) {
  const Prediction& prediction = explanation.prediction;
  Table table("lrrrrrlr", {"kernel", "calls", "time", "range", "share", "cy/CL", "bound by",
                           "speed-up on " + counted(explanation.machine.topology.cores_per_socket, "core")});
  for (std::size_t i = 0; i < prediction.kernels.size(); ++i) {
    const KernelPrediction& kernel = prediction.kernels[i];
    if (!kernel.timing) {
      table.add({kernel.name, grouped(kernel.calls), "", "", "", "", "not modelled"});
      continue;
    }
    const Timing& timing = *kernel.timing;
    table.add(
        {kernel.name, grouped(kernel.calls), prediction.sized ? readable(timing.seconds) : "",
         spread_text(explanation.ranges.kernels[i]), share_text(timing.seconds, prediction),
         figure(timing.cycles.value), std::string(name_of(timing.bound)),
         fmt::format("{:.1f}", on_one_socket(explanation.kernels[i].scaling.points, explanation).speed_up)});
  }
  page.table(table);
}

void add_listing(Page& page, const SourceListing& listing, const Prediction& prediction) {
  Table table("rrrl", {"time", "share", "line", listing.file});
  std::vector<std::size_t> marked;
  int last = 0;
  for (const ListedLine& line : listing.lines) {
    if (last > 0 && line.number > last + 1) table.add({"", "", "…"});
    last = line.number;
    const bool has_time = line.seconds.value > 0;
    if (line.has_loop) marked.push_back(table.rows().size());
    table.add({has_time        ? readable(line.seconds)
               : line.has_loop ? "-"
                               : "",
               has_time ? share_text(line.seconds, prediction) : "", std::to_string(line.number),
               without_tabs(line.text)});
  }
  page.listing(table, marked);
}

void add_source(Page& page, const Exhibit& exhibit) {
  for (const SourceListing& listing : exhibit.listings)
    add_listing(page, listing, exhibit.explanation.prediction);
}

void add_loops(Page& page, const Explanation& explanation, const Vocabulary& words) {
  const Prediction& prediction = explanation.prediction;
  const bool names_calls = prediction.program->order == CallOrder::in_turn;
  for (int i = 0; i < std::ssize(prediction.loops); ++i) {
    const LoopPrediction& loop = prediction.loops[i];
    if (!loop.runs()) continue;
    const Timing& timing = loop.result->timing;
    const std::string call = names_calls ? fmt::format("call {}, ", loop.site.call + 1) : "";
    page.begin_fold(fmt::format("{}{}: {}{} cy/CL, {}-bound", call, loop_label(loop.site),
                                prediction.sized ? readable(timing.seconds) + ", " : "",
                                figure(timing.cycles.value), name_of(timing.bound)),
                    i == main_loop(prediction));
    page.paragraph(verdict_on(explanation, i));
    std::ostringstream details;
    write_loop_details(details, explanation, i, sentences(loop.diagnostics, Role::note, words));
    page.preformatted(details.str());
    if (const auto& steady = loop.result->core.steady) add_instructions(page, *steady);
    page.end_fold();
  }
}

void add_conditions(Page& page, const Explanation& explanation) {
  std::ostringstream conditions;
  write_conditions(conditions, explanation);
  page.preformatted(conditions.str());
}

}  // namespace cyclecast
