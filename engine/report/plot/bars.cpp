#include "engine/report/plot/bars.hpp"

#include <algorithm>

namespace cyclecast::plot {
namespace {

constexpr double lane_height = 17, row_gap = 14, text_gap = 6, bar_text_size = 12, bars_width = 600;

double row_length(const BarRow& row) {
  double length = row.mark.value_or(0);
  for (const Lane& lane : row.lanes) length = std::max({length, lane.length(), lane.high});
  return length;
}

double row_height(const BarRow& row) {
  return lane_height * static_cast<double>(std::max<std::size_t>(row.lanes.size(), 1));
}

// Far enough for the text after each bar.
double axis_end(const Bars& bars) {
  double end = 0;
  const auto make_room = [&](double length, const std::string& text) {
    const double free = bars_width - text_width(text, bar_text_size) - 2 * text_gap;
    end = std::max(end, length * bars_width / std::max(free, bars_width / 4));
  };
  for (const BarRow& row : bars.rows) {
    make_room(row_length(row), row.mark_text);
    for (const Lane& lane : row.lanes) make_room(std::max(lane.length(), lane.high), lane.text);
  }
  return end;
}

void add_text_after(Chart& chart, Point value, const std::string& text) {
  if (text.empty()) return;
  const Point end = chart.pixel(value);
  chart.labels.push_back({.text = text, .at = {end.x + text_gap, end.y}, .size = bar_text_size});
}

void add_lane(Chart& chart, const Lane& lane, double top) {
  const double middle = top - lane_height / 2;
  double start = 0;
  for (const Segment& segment : lane.segments) {
    if (segment.length <= 0) continue;
    Series& series = chart.series[segment.kind];
    series.boxes.push_back({start, top - lane_height, start + segment.length, top});
    const Point left = chart.pixel({start, middle}), right = chart.pixel({start + segment.length, middle});
    const bool is_dark = series.pen.colour == colour::blue || series.pen.colour == colour::dark;
    const auto fitting = std::ranges::find_if(segment.texts, [&](const std::string& text) {
      return text_width(text, bar_text_size) + text_gap < right.x - left.x;
    });
    if (fitting != segment.texts.end()) {
      chart.labels.push_back({.text = *fitting,
                              .at = {(left.x + right.x) / 2, left.y},
                              .align = Align::centre,
                              .colour = is_dark ? colour::white : colour::black,
                              .size = bar_text_size});
    }
    start += segment.length;
  }
  if (lane.high > lane.low) {
    constexpr double tip = 3;
    chart.series.back().paths.push_back({{lane.low, middle + tip},
                                         {lane.low, middle - tip},
                                         {lane.low, middle},
                                         {lane.high, middle},
                                         {lane.high, middle - tip},
                                         {lane.high, middle + tip}});
  }
  add_text_after(chart, {std::max(start, lane.high), middle}, lane.text);
}

}  // namespace

double Lane::length() const {
  double length = 0;
  for (const Segment& segment : segments) length += segment.length;
  return length;
}

Chart bar_chart(const Bars& bars) {
  constexpr double name_room = 370;
  Layout layout{.frame_width = bars_width, .frame_height = row_gap, .left = 0, .notes = bars.notes};
  for (const BarRow& row : bars.rows) {
    layout.frame_height += row_height(row) + row_gap;
    layout.left = std::max(layout.left, text_width(shortened(row.name, name_room)));
  }
  layout.left += 4 * text_gap;
  Chart chart{.title = bars.title,
              .x = linear_axis(bars.axis, 0, axis_end(bars)),
              .y = {.high = layout.frame_height}};
  for (const SegmentKind& kind : bars.kinds) chart.series.push_back({kind.title, {kind.colour}});
  chart.series.push_back({bars.mark_title});
  lay_out(chart, layout);

  double top = layout.frame_height - row_gap;
  for (const BarRow& row : bars.rows) {
    const double bottom = top - row_height(row), middle = (top + bottom) / 2;
    chart.labels.push_back({.text = shortened(row.name, name_room),
                            .at = {chart.frame.left - 2 * text_gap, chart.pixel({0, middle}).y},
                            .align = Align::right});
    for (const Lane& lane : row.lanes) {
      add_lane(chart, lane, top);
      top -= lane_height;
    }
    if (row.mark) {
      constexpr double overhang = 3;
      chart.series.back().paths.push_back(
          {{*row.mark, bottom - overhang}, {*row.mark, bottom + row_height(row) + overhang}});
    }
    add_text_after(chart, {row_length(row), middle}, row.mark_text);
    top = bottom - row_gap;
  }
  return chart;
}

}  // namespace cyclecast::plot
