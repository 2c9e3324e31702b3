#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <cmath>
#include <ostream>

#include "engine/report/prediction_report.hpp"
#include "engine/support/quantities.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr int detail_indent = 13;

void write_detail(std::ostream& out, std::string_view label, std::string_view text) {
  write_wrapped(out, fmt::format("  {:<{}}", label, detail_indent - 2), text);
}

std::string overlap_text(const Machine& machine) {
  std::vector<std::string> terms;
  for (std::size_t level = 0; level <= machine.caches.size(); ++level) {
    if (machine.overlaps(level)) terms.push_back(level == 0 ? "T_nOL" : machine.link_name(level - 1));
  }
  if (terms.size() > machine.caches.size()) return " (all terms overlap)";
  return terms.empty() ? "" : fmt::format(" (overlapping: {})", joined(terms, ", "));
}

void write_ecm(std::ostream& out, const LoopResult& loop, const LoopDetails& details,
               const Explanation& explanation) {
  const Ecm& ecm = loop.ecm;
  write_detail(out, "ECM",
               fmt::format("{} = {} cy/CL{}{}", ecm_notation(ecm), figure(ecm.textbook.value),
                           explanation.prediction.cores > 1 ? " on each core" : "",
                           overlap_text(explanation.machine)));
  for (const Refinement& refinement : ecm.refinements) {
    const double cycles = refinement.cycles.value;
    write_detail(out, "",
                 fmt::format("{} {} {}", cycles < 0 ? '-' : '+', figure(std::abs(cycles)), refinement.name));
  }
  if (loop.team.synchronisation.value > 0) {
    write_detail(out, "", fmt::format("+ {} forks and barriers", figure(loop.team.synchronisation.value)));
  }
  Table table("l" + std::string(details.levels.size(), 'r'));
  std::vector<std::string> names{"one core, data in"}, textbook{"textbook"}, refined{"refined"};
  for (const LevelTime& level : details.levels) {
    names.push_back(level.level);
    textbook.push_back(figure(level.textbook.value));
    refined.push_back(figure(level.refined.value));
  }
  for (const auto& row : {names, textbook, refined}) table.add(row);
  table.write(out, detail_indent);
}

void write_work(std::ostream& out, const CoreWork& core, bool sized) {
  write_detail(out, "Work",
               fmt::format("{} of {} each, {} to a cache line (CL)",
                           sized ? counted(core.iterations.value, "iteration") : "iterations",
                           counted(core.flops.value, "flop"), figure(core.work.per_cl.value)));
}

void write_ports(std::ostream& out, const CoreTime& time) {
  std::vector<std::string> ports;
  for (const PortPressure& port : time.ports) {
    if (port.busy.value >= least_pressure)
      ports.push_back(fmt::format("{}={}", port.port, figure(port.busy.value)));
  }
  if (!ports.empty()) write_detail(out, "", "cycles on each port: " + joined(ports, ", "));
}

void write_core(std::ostream& out, const MachineVersion& steady) {
  const CoreTime& time = *steady.time;
  write_detail(
      out, "Core",
      fmt::format("a trip of {} does {} in {} cycles{}", counted(steady.instructions().size(), "instruction"),
                  counted(steady.iterations.value, "iteration"), figure(time.total.value),
                  time.limiter.empty() ? "" : ", set by " + time.limiter));
  write_ports(out, time);
  if (has_telling_recurrence(time)) {
    write_detail(out, "", fmt::format("recurrence of {} cycles:", figure(time.recurrence.value)));
    for (const int index : time.critical_recurrence) {
      out << std::string(detail_indent + 2, ' ') << steady.instructions()[index].text << '\n';
    }
  }
  std::vector<std::string> arms;
  for (const Arm& arm : time.arms) {
    arms.push_back(fmt::format("{} cycles ({} of trips)", figure(arm.total.value), percent_text(arm.share)));
  }
  if (!arms.empty()) write_detail(out, "", "branch arms: " + joined(arms, ", "));
  for (const auto& [name, cycles] :
       {std::pair{"calls", time.calls}, std::pair{"mispredicted branches", time.mispredictions}}) {
    if (cycles.value > 0)
      write_detail(out, "", fmt::format("{} take {} of those cycles", name, figure(cycles.value)));
  }
}

void write_traffic(std::ostream& out, const LoopResult& loop, const std::vector<TrafficRange>& ranges) {
  write_detail(out, "Traffic", "in bytes per iteration");
  Table table("lrrrrr");
  std::vector<std::string> head{"link", "in", "out", "cy/CL"};
  if (!ranges.empty()) head.insert(head.end(), {"ordered indices", "random indices"});
  table.add(head);
  for (std::size_t i = 0; i < loop.links.size(); ++i) {
    const LinkUse& link = loop.links[i];
    std::vector row{link.link, figure(link.in.value), figure(link.out.value),
                    figure(loop.ecm.transfers[i].value)};
    if (!ranges.empty()) row.insert(row.end(), {figure(ranges[i].best.value), figure(ranges[i].worst.value)});
    table.add(row);
  }
  table.write(out, detail_indent);
}

std::string fit_text(const CacheFit& fit) {
  std::vector<std::string> limits;
  for (const auto& [size, largest] : fit.limits) limits.push_back(fmt::format("{} <= {}", size, largest));
  if (limits.empty()) return fit.holds ? "fits" : "does not fit";
  return (fit.holds ? "fits while " : "would fit with ") + joined(limits, " or ");
}

void write_reuses(std::ostream& out, const std::vector<DataReuse>& reuses) {
  std::string_view label = "Reuse";
  for (const DataReuse& reuse : reuses) {
    const bool always_fits = reuse.caches.front().holds && reuse.caches.front().limits.empty();
    if (always_fits) continue;
    const std::string where = reuse.line > 0     ? fmt::format("across the loop at line {}", reuse.line)
                              : reuse.depth >= 0 ? "across an outer loop"
                                                 : "from an earlier loop or call";
    write_detail(out, label,
                 fmt::format("{} needs {} and saves {} B per iteration", where, readable(reuse.needed),
                             figure(reuse.saved.value)));
    for (const CacheFit& fit : reuse.caches) {
      write_wrapped(out, fmt::format("{:{}}{}: ", "", detail_indent + 2, fit.cache), fit_text(fit));
    }
    label = "";
  }
}

void write_scaling(std::ostream& out, const Scaling& scaling, bool parallel, const Explanation& explanation) {
  if (scaling.points.size() < 2) return;
  if (!parallel) return write_detail(out, "Scaling", "none: the loop is serial");
  write_detail(out, "Scaling",
               scaling.saturation ? "a shared link saturates at " + counted(*scaling.saturation, "core")
                                  : "no shared link saturates");
  std::vector<std::string> cores{"cores"}, cycles{"cy/CL"}, speed_ups{"speed-up"};
  for (const ScalingPoint& point : scaling.points) {
    const bool telling = std::has_single_bit(static_cast<unsigned>(point.cores)) ||
                         point.cores == scaling.saturation || point.cores == explanation.prediction.cores ||
                         point.cores == explanation.machine.topology.cores_per_socket ||
                         &point == &scaling.points.back();
    if (!telling) continue;
    cores.push_back(std::to_string(point.cores));
    cycles.push_back(figure(point.cycles.value));
    speed_ups.push_back(fmt::format("{:.1f}", point.speed_up));
  }
  Table table("l" + std::string(cores.size(), 'r'));
  for (const auto& row : {cores, cycles, speed_ups}) table.add(row);
  table.write(out, detail_indent);
}

void write_roofline(std::ostream& out, const Roofline& roofline) {
  const std::string by = roofline.core_bound ? "the core" : roofline.bound + " bandwidth";
  if (roofline.flops.value <= 0) {
    return write_detail(
        out, "Roofline",
        fmt::format("at most {} million iterations/s, set by {}", figure(roofline.limit.value / 1e6), by));
  }
  write_detail(out, "Roofline",
               fmt::format("at most {}, set by {}; the core alone allows {}", readable(roofline.flops), by,
                           readable(roofline.in_core)));
  std::vector<std::string> intensities;
  for (const LevelRoof& roof : roofline.levels) {
    if (!roof.intensity) continue;
    const char* kind = &roof == &roofline.levels.front()  ? " (cache-aware)"
                       : &roof == &roofline.levels.back() ? " (classic)"
                                                          : "";
    intensities.push_back(fmt::format("{} {}{}", roof.level, figure(roof.intensity->value), kind));
  }
  if (!intensities.empty()) write_detail(out, "", "flops per byte: " + joined(intensities, ", "));
}

}  // namespace

std::string ecm_notation(const Ecm& ecm) {
  std::string text =
      fmt::format("{{{} || {}", figure(ecm.overlapping.value), figure(ecm.non_overlapping.value));
  for (const CyclesPerCl transfer : ecm.transfers) text += " | " + figure(transfer.value);
  return text + "}";
}

void write_loop_details(std::ostream& out, const Explanation& explanation, std::size_t loop,
                        const std::vector<std::string>& notes) {
  const LoopResult& result = *explanation.prediction.loops[loop].result;
  const LoopDetails& details = explanation.loops[loop];
  write_ecm(out, result, details, explanation);
  write_work(out, result.core, explanation.prediction.sized);
  for (const std::string& note : notes) write_detail(out, "", note);
  if (result.core.steady) write_core(out, *result.core.steady);
  write_traffic(out, result, details.ranges);
  write_reuses(out, details.reuses);
  write_scaling(out, details.scaling, result.core.work.parallel, explanation);
  write_roofline(out, details.roofline);
}

}  // namespace cyclecast
