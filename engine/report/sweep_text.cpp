#include <fmt/core.h>

#include <algorithm>
#include <ostream>

#include "engine/report/csv.hpp"
#include "engine/report/labels.hpp"
#include "engine/report/sweep_report.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

std::vector<std::string> kernel_cells(const SweptKernel& kernel, bool sized, bool with_measurements) {
  std::vector<std::string> cells{"-", "-", "-", "-", "not modelled"};
  if (kernel.complete) {
    cells = {figure(kernel.cycles.value), sized ? readable(kernel.seconds) : "-",
             spread_text(kernel.range, kernel.seconds), figure(kernel.rates.flops.value / giga),
             std::string(name_of(kernel.bound))};
  }
  if (!with_measurements) return cells;
  const auto& measured = kernel.measured_cycles;
  cells.push_back(measured ? figure(measured->value) : "-");
  cells.push_back(measured ? figure(measured->lower_quartile) + " to " + figure(measured->upper_quartile)
                           : "-");
  return cells;
}

// Of a whole program, only those that take a good part of its time at some point.
std::vector<std::size_t> kernels_to_show(const Sweep& sweep) {
  constexpr double telling_share = 0.1;
  const Prediction& first = sweep.first.explanation.prediction;
  std::vector<std::size_t> shown;
  for (std::size_t i = 0; i < first.kernels.size(); ++i) {
    const auto is_hot = [&](const SweepPoint& point) {
      Seconds all;
      for (const SweptKernel& kernel : point.kernels) all += kernel.seconds;
      return point.kernels[i].seconds > all * telling_share;
    };
    if (!first.program->run || std::ranges::any_of(sweep.points, is_hot)) shown.push_back(i);
  }
  return shown;
}

Table sweep_table(const Sweep& sweep) {
  const Prediction& first = sweep.first.explanation.prediction;
  const bool with_measurements = sweep.has_measurements(),
             with_total = first.program->order == CallOrder::in_turn;
  Table table(std::string(sweep.axes.size(), 'r') + "lrrrrlrr");
  const auto add_row = [&](std::vector<std::string> cells, const std::string& name,
                           std::vector<std::string> rest) {
    cells.push_back(name);
    std::ranges::move(rest, std::back_inserter(cells));
    table.add(std::move(cells));
  };
  std::vector<std::string> leading, heading{"cy/CL", "time", "range", "Gflop/s", "bound by"};
  std::ranges::transform(sweep.axes, std::back_inserter(leading), &SweepAxis::name);
  if (with_measurements) heading.insert(heading.end(), {"measured", "quartiles"});
  add_row(leading, "kernel", heading);
  table.add_rule();
  const std::vector<std::size_t> shown = kernels_to_show(sweep);
  for (const SweepPoint& point : sweep.points) {
    for (std::size_t i = 0; i < leading.size(); ++i)
      leading[i] = readable_value(sweep.axes[i], point.values[i]);
    for (const std::size_t i : shown) {
      add_row(leading, first.kernels[i].name, kernel_cells(point.kernels[i], first.sized, with_measurements));
    }
    if (with_total)
      add_row(leading, "total",
              {"", point.seconds ? readable(*point.seconds) : "-",
               spread_text(point.range, point.seconds.value_or(Seconds{}))});
    if (const auto& device = point.device)
      add_row(leading, "on the device",
              {"", readable(device->seconds), spread_text(device->range, device->seconds), "",
               device->fits ? device->bottleneck : "does not fit"});
  }
  return table;
}

void write_csv_heading(CsvWriter& csv, const Sweep& sweep) {
  const Machine& machine = sweep.first.explanation.machine;
  for (const SweepAxis& axis : sweep.axes) csv.text(axis.name);
  csv.texts({"function", "line", "status", "cycles_per_cl", "seconds", "gflops", "bottleneck"});
  for (std::size_t i = 0; i < machine.caches.size(); ++i) csv.text("bytes_" + machine.link_name(i));
  csv.texts({"kernel", "kernel_cycles_per_cl"});
  if (sweep.has_measurements()) {
    csv.texts({"measured_cycles_per_cl", "measured_lower_quartile", "measured_upper_quartile"});
  }
  csv.texts({"seconds_low", "seconds_high"});
  if (machine.accelerator)
    csv.texts(
        {"total_seconds", "device_seconds", "device_seconds_low", "device_seconds_high", "device_speed_up"});
  csv.end_row();
}

void write_csv_device(CsvWriter& csv, const SweepPoint& point) {
  const SweptDevice device = point.device.value_or(SweptDevice{});
  csv.number(point.seconds ? std::optional(point.seconds->value) : std::nullopt);
  for (const double value :
       {device.seconds.value, device.range.low.value, device.range.high.value, device.speed_up})
    csv.number(point.device ? std::optional(value) : std::nullopt);
}

void write_csv_loop(CsvWriter& csv, const Explanation& first, const LoopSite& site, const SweptLoop& loop) {
  const bool modelled = !loop.unknown;
  const auto known = [](bool is_known, double value) {
    return is_known ? std::optional(value) : std::nullopt;
  };
  csv.text(site.function);
  csv.exact(site.position.line);
  csv.text(modelled ? "ok" : "unsupported");
  csv.number(known(modelled, loop.cycles.value));
  csv.number(known(modelled && first.prediction.sized, loop.seconds.value));
  csv.number(known(modelled, loop.flop_rate.value / giga));
  csv.text(loop.bottleneck);
  for (std::size_t i = 0; i < first.machine.caches.size(); ++i)
    csv.number(modelled ? std::optional(loop.traffic[i].value) : std::nullopt);
}

}  // namespace

bool varies(const Sweep& sweep, SweepAxis::Kind kind) {
  return std::ranges::count(sweep.axes, kind, &SweepAxis::kind) > 0;
}

std::string team_text(const Sweep& sweep) {
  if (varies(sweep, SweepAxis::Kind::cores)) return {};
  return ", " + counted(sweep.first.explanation.prediction.cores, "core");
}

std::string readable_value(const SweepAxis& axis, double value) {
  return axis.dimension == Dimension{} ? axis.text(value) : rounded_text(value, axis.dimension);
}

std::string break_name(const CacheBreak& cache_break) {
  return (cache_break.whole_data ? "data set in " : "layer condition in ") + cache_break.cache;
}

void write_sweep_text(std::ostream& out, const Sweep& sweep, const Vocabulary& words, Style style) {
  const Prediction& first = sweep.first.explanation.prediction;
  out << style.strong(first.program->input + " on " + first.machine + team_text(sweep)) << "\n\n";
  sweep_table(sweep).write(out);
  if (!sweep.breaks.empty()) out << "\nBreaks\n";
  for (const CacheBreak& one : sweep.breaks) {
    const SweepAxis& axis = sweep.axes.front();
    out << fmt::format("  - {} = {}: {}\n", axis.name, readable_value(axis, one.value), break_name(one));
  }
  write_list(out, style.warning("Left out"), texts_of(sweep.failures, words));
  write_list(out, style.warning("Warnings"), texts_of(sweep.warnings, words));
  write_list(out, "Assumptions", texts_of(sweep.assumptions, words));
}

void write_sweep_csv(std::ostream& out, const Sweep& sweep) {
  const Prediction& first = sweep.first.explanation.prediction;
  const bool with_measurements = sweep.has_measurements();
  std::vector<std::size_t> kernel_of(first.loops.size());
  for (std::size_t i = 0; i < first.kernels.size(); ++i) {
    for (const int loop : first.kernels[i].loops) kernel_of[loop] = i;
  }
  CsvWriter csv(out);
  write_csv_heading(csv, sweep);
  for (const SweepPoint& point : sweep.points) {
    for (std::size_t loop = 0; loop < point.loops.size(); ++loop) {
      for (std::size_t i = 0; i < sweep.axes.size(); ++i) {
        const SweepAxis& axis = sweep.axes[i];
        axis.words.empty() ? csv.exact(point.values[i]) : csv.text(axis.text(point.values[i]));
      }
      write_csv_loop(csv, sweep.first.explanation, first.loops[loop].site, point.loops[loop]);
      const SweptKernel& kernel = point.kernels[kernel_of[loop]];
      csv.text(first.kernels[kernel_of[loop]].name);
      csv.number(kernel.complete ? std::optional(kernel.cycles.value) : std::nullopt);
      for (const auto part : {&Measured::value, &Measured::lower_quartile, &Measured::upper_quartile}) {
        const auto& measured = kernel.measured_cycles;
        if (with_measurements) csv.number(measured ? std::optional((*measured).*part) : std::nullopt);
      }
      for (const Seconds end : {point.loops[loop].range.low, point.loops[loop].range.high})
        csv.number(first.sized && !point.loops[loop].unknown ? std::optional(end.value) : std::nullopt);
      if (sweep.first.explanation.machine.accelerator) write_csv_device(csv, point);
      csv.end_row();
    }
  }
}

}  // namespace cyclecast
