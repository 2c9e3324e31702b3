#include "engine/report/plot/chart.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/report/printable.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::plot {
namespace {

constexpr double title_room = 46, axis_room = 60, note_height = 18, edge = 14;
constexpr double legend_gap = 16, legend_sample = 62, legend_row = 22, title_size = 16, note_size = 12;

bool starts_character(char byte) { return (static_cast<unsigned char>(byte) & 0xC0) != 0x80; }

std::string tick_text(double value) {
  constexpr std::array prefixes{std::pair{1e12, "T"}, std::pair{1e9, "G"}, std::pair{1e6, "M"},
                                std::pair{1e3, "k"}};
  for (const auto& [unit, prefix] : prefixes) {
    if (std::abs(value) >= std::max(unit, 1e4)) return fmt::format("{:.6g}{}", value / unit, prefix);
  }
  return fmt::format("{:.6g}", value);
}

std::vector<std::string> wrapped_notes(const std::vector<std::string>& notes, double width) {
  std::vector<std::string> lines;
  for (const std::string& note : notes) {
    lines.emplace_back();
    for (const std::string& word : split(note, ' ')) {
      if (text_width(lines.back() + word, note_size) > width) lines.emplace_back();
      lines.back() += word + ' ';
    }
  }
  return lines;
}

}  // namespace

Pen series_pen(std::size_t index) {
  constexpr std::array colours{colour::blue,   colour::vermilion, colour::green, colour::purple,
                               colour::orange, colour::sky,       colour::dark};
  constexpr std::array markers{Marker::circle, Marker::square, Marker::triangle, Marker::diamond,
                               Marker::wedge};
  constexpr std::array dashes{Dash::solid, Dash::dashed, Dash::dash_dot};
  return {colours[index % colours.size()], markers[index % markers.size()],
          dashes[index / markers.size() % dashes.size()]};
}

Marker hollow(Marker marker) { return static_cast<Marker>(static_cast<int>(marker) & ~1); }

double ChartAxis::share(double value) const {
  return logarithmic ? std::log(value / low) / std::log(high / low) : (value - low) / (high - low);
}

double ChartAxis::value_at(double share) const {
  return logarithmic ? low * std::pow(high / low, share) : low + share * (high - low);
}

ChartAxis linear_axis(std::string title, double low, double high, bool whole) {
  if (high <= low) high = low + std::max(1.0, std::abs(low));
  constexpr int most_ticks = 8;
  const double least_step = std::max((high - low) / most_ticks, whole ? 1.0 : 0.0);
  const double decade = std::pow(10, std::floor(std::log10(least_step)));
  double step = 10 * decade;
  for (const double factor : {5, 2, 1}) {
    if (factor * decade >= least_step) step = factor * decade;
  }
  ChartAxis axis{std::move(title), low, high};
  const double first = std::ceil(low / step);
  for (int i = 0; i <= most_ticks && (first + i) * step <= high; ++i) {
    axis.ticks.push_back({(first + i) * step, tick_text((first + i) * step)});
  }
  return axis;
}

ChartAxis logarithmic_axis(std::string title, double low, double high) {
  if (high <= low) high = 2 * low;
  const double decades = std::log10(high / low);
  ChartAxis axis = linear_axis(std::move(title), low, high);
  axis.logarithmic = true;
  if (decades < 0.7) return axis;  // Below a factor of 5, logarithmic ticks would be too few.
  axis.ticks.clear();
  const std::vector<double> factors = decades <= 3.7 ? std::vector<double>{1, 2, 5} : std::vector<double>{1};
  const int stride = static_cast<int>(std::ceil(decades / 9));
  for (int power = static_cast<int>(std::floor(std::log10(low))); power <= std::log10(high);
       power += stride) {
    for (const double factor : factors) {
      const double value = factor * std::pow(10, power);
      if (value >= low && value <= high) axis.ticks.push_back({value, tick_text(value)});
    }
  }
  return axis;
}

std::vector<Tick> binary_ticks(const ChartAxis& axis) {
  constexpr int most_ticks = 8;
  const bool by_powers = axis.logarithmic && axis.high >= 4 * axis.low;
  const double low = by_powers ? std::log2(axis.low) : axis.low,
               high = by_powers ? std::log2(axis.high) : axis.high;
  const double least_step = (high - low) / most_ticks;
  const double step = by_powers ? std::ceil(least_step) : std::exp2(std::ceil(std::log2(least_step)));
  const double first = std::ceil(low / step);
  std::vector<Tick> ticks;
  for (int i = 0; i <= most_ticks && (first + i) * step <= high; ++i) {
    ticks.push_back({by_powers ? std::exp2((first + i) * step) : (first + i) * step});
  }
  return ticks;
}

Point Chart::pixel(Point value) const {
  return {std::lerp(frame.left, frame.right, x.share(value.x)),
          std::lerp(frame.bottom, frame.top, y.share(value.y))};
}

Point Chart::value(Point pixel) const {
  return {x.value_at((pixel.x - frame.left) / (frame.right - frame.left)),
          y.value_at((pixel.y - frame.bottom) / (frame.top - frame.bottom))};
}

void lay_out(Chart& chart, const Layout& layout) {
  double legend_width = 0, legend_height = 0;
  for (const Series& series : chart.series) {
    if (series.title.empty()) continue;
    legend_width = std::max(legend_width, legend_gap + legend_sample + text_width(series.title));
    legend_height += legend_row;
  }
  chart.width = std::ceil(std::max(layout.left + layout.frame_width + std::max(layout.right, legend_width),
                                   text_width(chart.title, title_size) + 2 * edge));
  const std::vector<std::string> notes = wrapped_notes(layout.notes, chart.width - 2 * edge);
  const double notes_top = note_height * static_cast<double>(notes.size()) + edge / 2;
  // gnuplot cuts off a legend that is taller than the frame.
  const double bottom = notes_top + (chart.x.title.empty() ? edge : axis_room);
  const double top = bottom + std::max(layout.frame_height, legend_height + legend_row / 2);
  chart.frame = {layout.left, bottom, layout.left + layout.frame_width, top};
  chart.height = std::ceil(top + layout.top + title_room);
  chart.labels.push_back(
      {chart.x.title, {layout.left + layout.frame_width / 2, notes_top + edge}, Align::centre});
  chart.labels.push_back({chart.y.title, {edge + 4, (bottom + top) / 2}, Align::centre, 90});
  chart.labels.push_back({.text = chart.title, .at = {edge, chart.height - 20}, .size = title_size});
  double y = notes_top - note_height / 2;
  for (const std::string& note : notes) {
    chart.labels.push_back({.text = note, .at = {edge, y}, .colour = colour::dark, .size = note_size});
    y -= note_height;
  }
}

Point legend_corner(const Chart& chart) { return {chart.frame.right + legend_gap, chart.frame.top}; }

// By class of letter: estimates that err on the wide side.
double text_width(std::string_view text, double size) {
  double ems = 0;
  for (const char byte : text) {
    const auto among = [&](std::string_view set) { return set.find(byte) != std::string_view::npos; };
    if (!starts_character(byte)) continue;
    ems += among(" ijl.,:;'|/")                                        ? 0.33
           : among("frtI()[]-")                                        ? 0.41
           : among("mwMW%@") || static_cast<unsigned char>(byte) > 127 ? 1.0
           : (byte >= 'A' && byte <= 'Z') || among("<>=+&#~^")         ? 0.8
                                                                       : 0.64;
  }
  return ems * size;
}

std::string shortened(std::string_view text, double width) {
  const std::string whole = printable(text);
  if (text_width(whole) <= width) return whole;
  const std::string_view view = whole;
  const double half = (width - text_width("…")) / 2;
  std::size_t head = 0, tail = view.size();
  while (text_width(view.substr(0, head + 1)) <= half) ++head;
  while (text_width(view.substr(tail - 1)) <= half) --tail;
  while (tail < view.size() && !starts_character(view[tail])) ++tail;
  return whole.substr(0, head) + "…" + whole.substr(tail);
}

}  // namespace cyclecast::plot
