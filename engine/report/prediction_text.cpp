#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "engine/report/labels.hpp"
#include "engine/report/offload_report.hpp"
#include "engine/report/prediction_report.hpp"
#include "engine/report/profile_report.hpp"
#include "engine/report/verdict.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

std::string place_text(const Prediction& prediction) {
  return fmt::format("on {} of {}", counted(prediction.cores, "core"), prediction.machine);
}

std::string loop_answer(const LoopResult& loop, bool sized) {
  std::vector<std::string> parts;
  if (sized) parts.push_back(readable(loop.timing.seconds));
  parts.push_back(figure(loop.timing.cycles.value) + " cy/CL");
  if (loop.flop_rate().value > 0) parts.push_back(readable(loop.flop_rate()));
  return joined(parts, ", ");
}

// `place` follows the figures, for a loop that opens the report.
void write_loop(std::ostream& out, const Explanation& explanation, int index,
                const std::vector<std::string>& notes, const Vocabulary& words, Style style,
                const std::string& place) {
  const LoopPrediction& loop = explanation.prediction.loops[index];
  out << style.strong(loop_label(loop.site) + ": " + loop_answer(*loop.result, explanation.prediction.sized))
      << place << '\n';
  write_wrapped(out, "", verdict_on(explanation, index));
  if (loop.seconds().value > 0) {
    write_wrapped(out, "",
                  range_sentence(explanation.ranges.loops[index], explanation.machine, words,
                                 explanation.prediction.sized ? std::nullopt
                                                              : std::optional(loop.result->timing.cycles)));
  }
  if (loop.runs()) write_loop_details(out << '\n', explanation, index, notes);
}

void write_total(std::ostream& out, const Prediction& prediction, Style style) {
  const std::string& name = name_of(*prediction.program);
  const Total& total = prediction.total;
  if (!total.seconds) {
    const auto missing = std::ranges::count(prediction.loops, false, &LoopPrediction::modelled);
    const std::string part =
        missing > 0 ? fmt::format("{} of {}", missing, counted(prediction.loops.size(), "loop")) : "a part";
    const std::string why = prediction.complete() ? "no total without sizes"
                                                  : style.warning("no total, with " + part + " unsupported");
    out << style.strong(name) << ' ' << place_text(prediction) << ": " << why << modelled_clause(prediction)
        << '\n';
    return;
  }
  std::string answer = readable(*total.seconds);
  if (total.updates_per_second)
    answer += fmt::format(", {} million updates/s", figure(*total.updates_per_second / 1e6));
  const bool sums_functions = prediction.program->order == CallOrder::apart && prediction.kernels.size() > 1;
  out << style.strong(name + ": " + answer) << (sums_functions ? " for one call of each function " : " ")
      << place_text(prediction) << '\n';
  if (const std::string verdict = verdict_on(prediction); !verdict.empty()) write_wrapped(out, "", verdict);
}

void write_kernel_table(std::ostream& out, const Explanation& explanation, Style style) {
  const Prediction& prediction = explanation.prediction;
  const auto& caches = explanation.machine.caches;
  Table table("lrrrrrrrlr");
  table.add({"", "", "cy/CL", "cy/CL", "cy/CL", "", "", "", "", "speed-up"});
  table.add({"kernel", "calls", "in " + caches.back().name, "in memory", "as run", "time", "range", "share",
             "bound by", "on " + counted(explanation.machine.topology.cores_per_socket, "core")});
  table.add_rule();
  for (std::size_t i = 0; i < prediction.kernels.size(); ++i) {
    const KernelPrediction& kernel = prediction.kernels[i];
    if (!kernel.timing) {
      table.add({kernel.name, grouped(kernel.calls), "", "", "", "", "", "", style.warning("unsupported")});
      continue;
    }
    const auto& [levels, scaling] = explanation.kernels[i];
    table.add({kernel.name, grouped(kernel.calls), figure(levels[caches.size() - 1].refined.value),
               figure(levels.back().refined.value), figure(kernel.timing->cycles.value),
               readable(kernel.timing->seconds), spread_text(explanation.ranges.kernels[i]),
               share_text(kernel.timing->seconds, prediction), std::string(name_of(kernel.timing->bound)),
               fmt::format("{:.1f}", on_one_socket(scaling.points, explanation).speed_up)});
  }
  if (!explanation.speed_ups.empty()) {
    table.add_rule();
    table.add({"total", "", "", "", "", readable(*prediction.total.seconds),
               spread_text(explanation.ranges.total), "100%", "",
               fmt::format("{:.1f}", on_one_socket(explanation.speed_ups, explanation))});
  }
  table.write(out << '\n');
  write_wrapped(
      out << '\n', "",
      fmt::format("cy/CL: cycles per cache line of work; in {} and in memory on one core, and as run with "
                  "these sizes and cores.",
                  caches.back().name));
}

void write_loop_table(std::ostream& out, const Explanation& explanation, Style style) {
  Table table("lrrrl", {"loop", "cy/CL", "time", "range", "bound by"});
  for (const LoopPrediction& loop : explanation.prediction.loops) {
    if (!loop.modelled()) {
      table.add({loop_label(loop.site), "", "", "", style.warning("unsupported")});
      continue;
    }
    const Timing& timing = loop.result->timing;
    table.add({loop_label(loop.site), figure(timing.cycles.value),
               explanation.prediction.sized ? readable(timing.seconds) : "",
               spread_text(explanation.ranges.loops[&loop - explanation.prediction.loops.data()]),
               std::string(loop.runs() ? name_of(timing.bound) : "does not run")});
  }
  table.write(out << '\n');
}

struct PlacedNotes {
  std::vector<std::vector<std::string>> by_loop;  // Those of just one.
  std::vector<std::string> shared;
};

PlacedNotes placed_notes(const Prediction& prediction, const Vocabulary& words) {
  PlacedNotes notes;
  notes.by_loop.resize(prediction.loops.size());
  for (const auto& [diagnostic, loops] : findings_of(prediction)) {
    if (diagnostic.kind->role != Role::note) continue;
    std::string text = diagnostic.sentence().text(words);
    if (loops.size() > 1) text += " (" + loop_labels(prediction, loops) + ")";
    (loops.size() == 1 ? notes.by_loop[loops.front()] : notes.shared).push_back(std::move(text));
  }
  return notes;
}

}  // namespace

void write_conditions(std::ostream& out, const Explanation& explanation) {
  const Machine& machine = explanation.machine;
  write_wrapped(out, "Machine   ",
                fmt::format("{}, at {}", machine.description.empty() ? machine.name : machine.description,
                            readable(machine.clock)));
  std::vector<std::string> sizes;
  for (const auto& [name, value] : explanation.prediction.sizes)
    sizes.push_back(fmt::format("{}={}", name, value));
  if (!sizes.empty()) write_wrapped(out, "Sizes     ", joined(sizes, ", "));
  const auto& commands = explanation.prediction.program->commands;
  for (const std::string& command : commands) {
    out << (&command == &commands.front() ? "Compiled  " : "          ") << command << '\n';
  }
}

void write_prediction_text(std::ostream& out, const Explanation& explanation, const Vocabulary& words,
                           Style style, bool every_loop) {
  const Prediction& prediction = explanation.prediction;
  if (prediction.program->run) return write_run_text(out, explanation, words, style, every_loop);
  const bool by_kernel = prediction.program->order == CallOrder::in_turn;
  const bool one_loop_is_all =
      prediction.loops.size() == 1 && prediction.loops.front().modelled() == prediction.complete();
  const bool has_total = by_kernel || !one_loop_is_all, shows_loops = every_loop || !by_kernel;
  if (has_total) {
    write_total(out, prediction, style);
    if (prediction.takes_time())
      write_wrapped(out, "", range_sentence(explanation.ranges.total, explanation.machine, words));
    (by_kernel ? write_kernel_table : write_loop_table)(out, explanation, style);
  }
  const char* gap = has_total ? "\n" : "";
  for (const auto& [reason, loops] : reasons_of(prediction, words)) {
    write_wrapped(out << gap, "", loop_labels(prediction, loops) + ": " + style.warning("unsupported"));
    write_wrapped(out, "  ", reason);
  }
  const PlacedNotes notes = placed_notes(prediction, words);
  for (int i = 0; shows_loops && i < std::ssize(prediction.loops); ++i) {
    if (!prediction.loops[i].modelled()) continue;
    write_loop(out << gap, explanation, i, notes.by_loop[i], words, style,
               has_total ? "" : " " + place_text(prediction));
  }
  if (explanation.offload) write_offload(out, *explanation.offload, style);
  if (shows_loops) write_list(out, "Notes", notes.shared);
  write_list(out, "Assumptions", texts_of(sentences_of(prediction, Role::assumption), words));
  write_conditions(out << '\n', explanation);
}

}  // namespace cyclecast
