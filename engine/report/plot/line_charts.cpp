#include <fmt/core.h>

#include <algorithm>
#include <span>
#include <tuple>

#include "engine/report/layout.hpp"
#include "engine/report/plot/labelling.hpp"
#include "engine/report/plot/pictures.hpp"
#include "engine/report/plot/selection.hpp"
#include "engine/report/sweep_report.hpp"
#include "engine/support/error.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast::plot {
namespace {

// The lowest value above zero, and the highest.
std::pair<double, double> extent_of(const std::vector<Series>& all) {
  std::vector<double> values;
  for (const Series& series : all) {
    for (const Whisker& range : series.ranges) values.insert(values.end(), {range.y, range.low, range.high});
    for (const auto& path : series.paths) std::ranges::transform(path, std::back_inserter(values), &Point::y);
  }
  std::erase_if(values, [](double value) { return value <= 0; });
  return values.empty() ? std::pair{1.0, 1.0} : std::pair{std::ranges::min(values), std::ranges::max(values)};
}

ChartAxis axis_over(const SweepAxis& swept) {
  const auto [low, high] = std::ranges::minmax(swept.values);
  std::string title = shortened(swept.name, 400);
  if (!swept.words.empty()) {
    return {title, -0.25, 1.25, false, {{0, shortened(swept.words[0])}, {1, shortened(swept.words[1])}}};
  }
  const bool is_binary = swept.dimension == dimension_of(Bytes{});
  ChartAxis axis =
      swept.logarithmic ? logarithmic_axis(title, low, high) : linear_axis(title, low, high, swept.whole);
  if (is_binary) axis.ticks = binary_ticks(axis);
  if (swept.dimension != Dimension{}) {
    for (Tick& tick : axis.ticks) tick.text = rounded_text(tick.value, swept.dimension);
  }
  constexpr double margin = 0.015;
  std::tie(axis.low, axis.high) = std::pair(axis.value_at(-margin), axis.value_at(1 + margin));
  return axis;
}

// The other axes' values on the line that starts at this point.
std::string line_name(const Sweep& sweep, const SweepPoint& point) {
  std::string name;
  for (std::size_t i = 1; i < sweep.axes.size(); ++i) {
    name += fmt::format(", {} = {}", sweep.axes[i].name, readable_value(sweep.axes[i], point.values[i]));
  }
  return name;
}

void add_sweep_line(Chart& chart, std::string title, std::span<const SweepPoint> points, std::size_t kernel,
                    SweptFigure figure) {
  const Pen pen = series_pen(chart.series.size() / 3);
  Series predicted{std::move(title), pen, {{}}},
      limits{.pen = {pen.colour, Marker::none, Dash::dotted, 1}, .paths = {{}, {}}},
      measured{.pen = {pen.colour, hollow(pen.marker), Dash::none, 1.2}};
  for (const SweepPoint& point : points) {
    const SweptKernel& swept = point.kernels[kernel];
    const double x = point.values.front(),
                 y = figure == SweptFigure::cycles ? swept.cycles.value : swept.seconds.value;
    if (y > 0) {
      predicted.paths.front().push_back({x, y});
      limits.paths[0].push_back({x, y * (swept.range.low / swept.seconds)});
      limits.paths[1].push_back({x, y * (swept.range.high / swept.seconds)});
    }
    const auto& timed = figure == SweptFigure::cycles ? swept.measured_cycles : swept.measured_seconds;
    if (timed && timed->value > 0)
      measured.ranges.push_back({x, timed->value, timed->lower_quartile, timed->upper_quartile});
  }
  chart.series.push_back(std::move(predicted));
  chart.series.push_back(std::move(measured));
  chart.series.push_back(std::move(limits));
}

// With the host's total, which its kernels' lines do not show.
void add_device_lines(Chart& chart, const Sweep& sweep, std::span<const SweepPoint> points) {
  const Explanation& first = sweep.first.explanation;
  Series device{shortened(first.machine.accelerator->name + line_name(sweep, points.front()), 300),
                {colour::black, Marker::none, Dash::dashed, 3},
                {{}}},
      host{"all on the CPU", {.width = 3}, {{}}};
  for (const SweepPoint& point : points) {
    if (point.device && point.device->fits)
      device.paths.front().push_back({point.values.front(), point.device->seconds.value});
    if (point.seconds) host.paths.front().push_back({point.values.front(), point.seconds->value});
  }
  if (!device.paths.front().empty()) chart.series.push_back(std::move(device));
  if (first.prediction.kernels.size() > 1 && !host.paths.front().empty())
    chart.series.push_back(std::move(host));
}

// Breaks of one name that lie close together, as those of a workload's kernels do, share a line.
void add_breaks(Chart& chart, const std::vector<CacheBreak>& breaks) {
  constexpr double closest_twins = 0.06;
  std::vector<CacheBreak> shown;
  for (const CacheBreak& one : breaks) {
    const auto is_twin = [&](const CacheBreak& other) {
      return break_name(other) == break_name(one) &&
             chart.x.share(one.value) - chart.x.share(other.value) < closest_twins;
    };
    if (std::ranges::any_of(shown, is_twin)) continue;
    shown.push_back(one);
    chart.series.push_back({.pen = {.colour = colour::grey, .dash = Dash::dashed, .width = 1},
                            .paths = {{{one.value, chart.y.low}, {one.value, chart.y.high}}}});
  }
  Labeller labeller(chart);
  for (const CacheBreak& one : shown) {
    labeller.along({one.value, chart.y.low}, {one.value, chart.y.high}, break_name(one), colour::dark);
  }
  labeller.clear_behind_labels();
}

}  // namespace

Chart scaling_chart(const Explanation& explanation) {
  const Prediction& prediction = explanation.prediction;
  Chart chart{.title = "Scaling: " + subject_of(prediction)};
  std::vector<std::string> notes;
  double cores = 1;
  for (const std::size_t i : shown_kernels(prediction, most_series, notes)) {
    std::vector<Point> path;
    for (const ScalingPoint& point : explanation.kernels[i].scaling.points)
      path.push_back({1.0 * point.cores, point.speed_up});
    cores = path.back().x;
    chart.series.push_back(
        {shortened(prediction.kernels[i].name), series_pen(chart.series.size()), {std::move(path)}});
  }
  if (prediction.program->order == CallOrder::in_turn && prediction.kernels.size() > 1 &&
      !explanation.speed_ups.empty()) {
    std::vector<Point> path;
    for (const double speed_up : explanation.speed_ups)
      path.push_back({static_cast<double>(path.size() + 1), speed_up});
    chart.series.push_back({"whole workload", {.width = 3.5}, {std::move(path)}});
  }
  chart.x = linear_axis("Cores", 0, cores * 1.02, true);
  chart.y = linear_axis("Speed-up over one core", 0, extent_of(chart.series).second * 1.15);
  chart.series.push_back(
      {"ideal", {.colour = colour::grey, .dash = Dash::dotted, .width = 1.5}, {{{1, 1}, {cores, cores}}}});
  lay_out(chart, {.notes = notes});
  return chart;
}

Chart sweep_chart(const Sweep& sweep, SweptFigure figure) {
  const Prediction& first = sweep.first.explanation.prediction;
  const std::size_t length = sweep.axes.front().values.size(), lines = sweep.points.size() / length;
  if (lines > most_series) {
    throw InputError(
        fmt::format("the ranges after that of {} would need {} lines in the plot; lower their COUNT "
                    "to {} in all",
                    sweep.axes.front().name, lines, most_series));
  }
  Chart chart{.title = subject_of(first) + team_text(sweep), .x = axis_over(sweep.axes.front())};
  std::vector<std::string> notes;
  for (const std::size_t kernel : shown_kernels(sweep, most_series / lines, notes)) {
    for (std::size_t line = 0; line < lines; ++line) {
      const auto points = std::span(sweep.points).subspan(line * length, length);
      add_sweep_line(chart, shortened(first.kernels[kernel].name + line_name(sweep, points.front()), 300),
                     points, kernel, figure);
    }
  }
  if (sweep.first.explanation.machine.accelerator && figure == SweptFigure::seconds)
    add_device_lines(chart, sweep, std::span(sweep.points).first(length));
  const auto [low, high] = extent_of(chart.series);
  constexpr double widest_linear = 40;
  const std::string title = figure == SweptFigure::cycles ? "Cycles per cache line of work" : "Time";
  chart.y = high > widest_linear * low ? logarithmic_axis(title, low / 1.5, high * 1.5)
                                       : linear_axis(title, 0, high * 1.1);
  if (figure == SweptFigure::seconds) {
    for (Tick& tick : chart.y.ticks) tick.text = readable(Seconds{tick.value});
  }
  notes.emplace_back("Thin dotted lines bound each prediction's range.");
  if (sweep.has_measurements()) {
    notes.emplace_back(
        "Lines are predicted. Hollow marks are measured: the best decile, with a bar between the quartiles.");
  }
  if (!sweep.breaks.empty()) notes.emplace_back("At a dashed line, what it names just fits that cache.");
  lay_out(chart, {.frame_width = 680, .left = 90, .notes = notes});
  add_breaks(chart, sweep.breaks);
  return chart;
}

}  // namespace cyclecast::plot
