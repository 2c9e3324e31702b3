#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "engine/explore/exhibit.hpp"
#include "engine/report/prediction_report.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

std::string place_text(const Prediction& prediction) {
  return fmt::format("on {} of {}", counted(prediction.cores, "core"), prediction.machine);
}

std::string loop_answer(const LoopPrediction& loop) {
  std::vector<std::string> parts;
  if (loop.sized) parts.push_back(readable(loop.seconds));
  parts.push_back(figure(loop.cycles.value) + " cy/CL");
  if (loop.flop_rate.value > 0) parts.push_back(readable(loop.flop_rate));
  return joined(parts, ", ");
}

// `place` follows the figures, for a loop that opens the report.
void write_loop(std::ostream& out, const LoopPrediction& loop, const Prediction& prediction, Style style,
                const std::string& place) {
  if (!loop.modelled()) {
    out << loop_label(loop) << ": " << style.warning("unsupported") << '\n';
    return write_wrapped(out, "  ", loop.unsupported);
  }
  out << style.strong(loop_label(loop) + ": " + loop_answer(loop)) << place << '\n';
  write_wrapped(out, "", loop.verdict);
  if (!loop.runs()) return;
  out << '\n';
  write_loop_details(out, loop, prediction);
}

void write_total(std::ostream& out, const Prediction& prediction, Style style) {
  const std::string& name = prediction.title.empty() ? prediction.input : prediction.title;
  if (!prediction.seconds) {
    const auto missing =
        std::ranges::count_if(prediction.loops, [](const auto& loop) { return !loop.modelled(); });
    const std::string why = missing > 0
                                ? style.warning(fmt::format("no total, with {} of {} unsupported", missing,
                                                            counted(prediction.loops.size(), "loop")))
                                : "no total without sizes";
    out << style.strong(name) << ' ' << place_text(prediction) << ": " << why << '\n';
    return;
  }
  std::string answer = readable(*prediction.seconds);
  if (prediction.updates_per_second) {
    answer += fmt::format(", {} million updates/s", figure(*prediction.updates_per_second / 1e6));
  }
  const bool sums_functions = !prediction.is_workload && prediction.kernels.size() > 1;
  out << style.strong(name + ": " + answer) << (sums_functions ? " for one call of each function " : " ")
      << place_text(prediction) << '\n';
  if (!prediction.verdict.empty()) write_wrapped(out, "", prediction.verdict);
}

void write_kernel_table(std::ostream& out, const Prediction& prediction, Style style) {
  const std::size_t memory = prediction.levels.size() - 1, cache = memory - 1;
  const int socket = prediction.socket_cores;
  Table table("lrrrrrrlr");
  table.add({"", "", "cy/CL", "cy/CL", "cy/CL", "", "", "", "speed-up"});
  table.add({"kernel", "calls", "in " + prediction.levels[cache], "in memory", "as run", "time", "share",
             "bound by", "on " + counted(socket, "core")});
  table.add_rule();
  for (const KernelPrediction& kernel : prediction.kernels) {
    if (!kernel.complete) {
      table.add({kernel.name, grouped(kernel.calls), "", "", "", "", "", style.warning("unsupported")});
      continue;
    }
    table.add({kernel.name, grouped(kernel.calls), figure(kernel.levels[cache].refined.value),
               figure(kernel.levels[memory].refined.value), figure(kernel.cycles.value),
               readable(kernel.seconds), prediction.seconds ? fmt::format("{:.0f}%", 100 * kernel.share) : "",
               kernel.bound, fmt::format("{:.1f}", kernel.socket_speed_up)});
  }
  if (!prediction.speed_ups.empty()) {
    table.add_rule();
    table.add({"total", "", "", "", "", readable(*prediction.seconds), "100%", "",
               fmt::format("{:.1f}", prediction.speed_ups[socket - 1])});
  }
  out << '\n';
  table.write(out);
  out << '\n';
  write_wrapped(
      out, "",
      fmt::format("cy/CL: cycles per cache line of work; in {} and in memory on one core, and as run with "
                  "these sizes and cores.",
                  prediction.levels[cache]));
}

void write_loop_table(std::ostream& out, const Prediction& prediction, Style style) {
  Table table("lrrl");
  table.add({"loop", "cy/CL", "time", "bound by"});
  table.add_rule();
  for (const LoopPrediction& loop : prediction.loops) {
    if (loop.modelled()) {
      table.add({loop_label(loop), figure(loop.cycles.value), loop.sized ? readable(loop.seconds) : "",
                 loop.runs() ? loop.bound : "does not run"});
    } else {
      table.add({loop_label(loop), "", "", style.warning("unsupported")});
    }
  }
  out << '\n';
  table.write(out);
}

std::string break_even_text(const OffloadPrediction& offload) {
  if (offload.size.empty()) return {};
  if (!offload.pays_from)
    return fmt::format(" It pays at no value of {} that fits its memory.", offload.size);
  return fmt::format(" It pays from {} = {}.", offload.size, *offload.pays_from);
}

void write_offload(std::ostream& out, const OffloadPrediction& offload, Style style) {
  const DeviceTime& time = offload.time;
  out << '\n'
      << style.strong(fmt::format("Offload to {}: {}", offload.device, readable(time.resident)))
      << " at best (not validated on a GPU)\n";
  const bool faster = offload.speed_up >= 1;
  write_wrapped(
      out, "",
      fmt::format("{} times {} than the host's best, {} on {}; most of the time goes to {}.{}{}",
                  figure(faster ? offload.speed_up : 1 / offload.speed_up), faster ? "faster" : "slower",
                  readable(offload.host), counted(offload.host_cores, "core"), time.bottleneck,
                  time.fits ? "" : " The arrays do not fit its memory.", break_even_text(offload)));
  Table table("lr");
  table.add({"kernels, at the device's roofline", readable(time.kernels)});
  table.add({grouped(offload.launches) + (offload.launches == 1 ? " launch" : " launches"),
             readable(time.launches)});
  if (time.results.value > 0) table.add({"results that the host waits for", readable(time.results)});
  if (time.on_host.value > 0) table.add({"serial loops, on the host", readable(time.on_host)});
  table.add({"total if all arrays are copied in and out", readable(time.copied)});
  table.write(out, 2);
}

void write_assumptions(std::ostream& out, const Prediction& prediction) {
  const std::vector<std::string> texts = all_assumptions(prediction);
  if (!texts.empty()) out << "\nAssumptions\n";
  for (const std::string& text : texts) write_wrapped(out, "  - ", text);
}

void write_conditions(std::ostream& out, const Prediction& prediction) {
  out << '\n';
  const std::string& description = prediction.machine_description;
  write_wrapped(out, "Machine   ",
                fmt::format("{}, at {}", description.empty() ? prediction.machine : description,
                            readable(prediction.clock)));
  std::vector<std::string> sizes;
  for (const auto& [name, value] : prediction.sizes) sizes.push_back(fmt::format("{}={}", name, value));
  if (!sizes.empty()) write_wrapped(out, "Sizes     ", joined(sizes, ", "));
  for (const std::string& command : prediction.commands) {
    out << (&command == &prediction.commands.front() ? "Compiled  " : "          ") << command << '\n';
  }
}

}  // namespace

void write_prediction_text(std::ostream& out, const Prediction& prediction, Style style, bool every_loop) {
  if (!prediction.is_workload && prediction.loops.size() == 1) {
    write_loop(out, prediction.loops.front(), prediction, style, " " + place_text(prediction));
  } else {
    write_total(out, prediction, style);
    (prediction.is_workload ? write_kernel_table : write_loop_table)(out, prediction, style);
    for (const LoopPrediction& loop : prediction.loops) {
      if (prediction.is_workload && !every_loop && loop.modelled()) continue;
      out << '\n';
      write_loop(out, loop, prediction, style, "");
    }
  }
  if (prediction.offload) write_offload(out, *prediction.offload, style);
  write_assumptions(out, prediction);
  write_conditions(out, prediction);
}

}  // namespace cyclecast
