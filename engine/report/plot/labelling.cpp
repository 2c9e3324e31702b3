#include "engine/report/plot/labelling.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cyclecast::plot {
namespace {

constexpr double degree = std::numbers::pi / 180, marker_radius = 6, placed_size = 12;
// In pixels of distance that a label would rather go.
constexpr double collision_cost = 1e6, marker_cost = 1e4, crossing_cost = 40;

LabelOutline rectangle(Point origin, double degrees, const Box& box) {
  const double cosine = std::cos(degrees * degree), sine = std::sin(degrees * degree);
  const auto turned = [&](double x, double y) {
    return Point{origin.x + x * cosine - y * sine, origin.y + x * sine + y * cosine};
  };
  return {turned(box.left, box.bottom), turned(box.right, box.bottom), turned(box.right, box.top),
          turned(box.left, box.top)};
}

double degrees_between(Point from, Point to) { return std::atan2(to.y - from.y, to.x - from.x) / degree; }
double length_between(Point from, Point to) { return std::hypot(to.x - from.x, to.y - from.y); }

LabelOutline line_outline(Point from, Point to) {
  return rectangle(from, degrees_between(from, to), {-0.5, -0.5, length_between(from, to) + 0.5, 0.5});
}

// Below zero if the point lies outside that side.
double depth_inside(const LabelOutline& outline, std::size_t side, Point point) {
  const Point from = outline[side], to = outline[(side + 1) % outline.size()];
  return (to.x - from.x) * (point.y - from.y) - (to.y - from.y) * (point.x - from.x);
}

bool separated_by_a_side(const LabelOutline& a, const LabelOutline& b) {
  for (std::size_t side = 0; side < a.size(); ++side) {
    if (std::ranges::all_of(b, [&](Point corner) { return depth_inside(a, side, corner) < 0; })) return true;
  }
  return false;
}

double overlaps(const LabelOutline& outline, const std::vector<LabelOutline>& others) {
  return static_cast<double>(
      std::ranges::count_if(others, [&](const LabelOutline& other) { return overlap(outline, other); }));
}

// The stretch of the line from `from` to `to` that lies inside, as shares of its length; it may be empty.
std::pair<double, double> stretch_inside(const LabelOutline& outline, Point from, Point to) {
  double enters = 0, leaves = 1;
  for (std::size_t side = 0; side < outline.size(); ++side) {
    const double first = depth_inside(outline, side, from), last = depth_inside(outline, side, to);
    if (first < 0 && last < 0) return {};
    if (first < 0) enters = std::max(enters, first / (first - last));
    if (last < 0) leaves = std::min(leaves, first / (first - last));
  }
  return {enters, leaves};
}

}  // namespace

LabelOutline outline_of(const Label& label) {
  const double width = text_width(label.text, label.size), half_height = 0.55 * label.size;
  const double left = label.align == Align::left ? 0 : label.align == Align::right ? -width : -width / 2;
  return rectangle(label.at, label.degrees, {left - 1, -half_height, left + width + 1, half_height});
}

bool overlap(const LabelOutline& a, const LabelOutline& b) {
  return !separated_by_a_side(a, b) && !separated_by_a_side(b, a);
}

Labeller::Labeller(Chart& chart) : chart_(chart) {
  const auto add_marker = [&](Point value) {
    markers_.push_back(
        rectangle(chart.pixel(value), 0, {-marker_radius, -marker_radius, marker_radius, marker_radius}));
  };
  for (const Series& series : chart.series) {
    for (const Whisker& range : series.ranges) add_marker({range.x, range.y});
    for (const auto& path : series.paths) {
      for (std::size_t i = 0; i < path.size(); ++i) {
        if (series.pen.marker != Marker::none) add_marker(path[i]);
        if (i == 0 || series.pen.dash == Dash::none) continue;
        lines_.push_back(line_outline(chart.pixel(path[i - 1]), chart.pixel(path[i])));
      }
    }
  }
  std::ranges::transform(chart.labels, std::back_inserter(labels_), outline_of);
}

double Labeller::cost_of(const Label& label) const {
  const LabelOutline outline = outline_of(label);
  const Box& frame = chart_.frame;
  const bool sticks_out = std::ranges::any_of(outline, [&](Point corner) {
    return corner.x < frame.left || corner.x > frame.right || corner.y < frame.bottom || corner.y > frame.top;
  });
  return collision_cost * (overlaps(outline, labels_) + (sticks_out ? 1 : 0)) +
         marker_cost * std::min(overlaps(outline, markers_), 10.0) +
         crossing_cost * std::min(overlaps(outline, lines_), 10.0);
}

void Labeller::add(Label label) {
  labels_.push_back(outline_of(label));
  chart_.labels.push_back(std::move(label));
}

void Labeller::beside(Point point, const std::string& text) {
  const Point centre = chart_.pixel(point);
  const double half_width = text_width(text, placed_size) / 2, half_height = placed_size / 2;
  constexpr int nearest = 10, farthest = 130, step = 8, directions = 16;
  Label best;
  Point leader_end;
  double least = HUGE_VAL;
  for (int reach = nearest; reach <= farthest && reach < least; reach += step) {
    for (int direction = 0; direction < directions; ++direction) {
      const double angle = -2 * std::numbers::pi * direction / directions;
      const Point end{centre.x + reach * std::cos(angle), centre.y + reach * std::sin(angle)};
      const auto side = [](double component) { return std::clamp(1.5 * component, -1.0, 1.0); };
      const Label label{
          .text = text,
          .at = {end.x + side(std::cos(angle)) * half_width, end.y + side(std::sin(angle)) * half_height},
          .align = Align::centre,
          .size = placed_size};
      const LabelOutline leader = line_outline(centre, end);
      const double cost = reach + cost_of(label) + marker_cost * overlaps(leader, labels_) +
                          crossing_cost * overlaps(leader, markers_);
      if (cost >= least) continue;
      least = cost;
      best = label;
      leader_end = end;
    }
  }
  if (length_between(centre, leader_end) > nearest + 1) {
    chart_.series.push_back(
        {.pen = {.colour = colour::dark, .width = 0.7}, .paths = {{point, chart_.value(leader_end)}}});
    markers_.push_back(line_outline(centre, leader_end));
  }
  add(std::move(best));
}

void Labeller::along(Point from, Point to, const std::string& text, std::string_view colour) {
  const Point start = chart_.pixel(from), end = chart_.pixel(to);
  const double length = length_between(start, end), half_width = text_width(text, placed_size) / 2;
  const double degrees =
      std::round(start.x <= end.x ? degrees_between(start, end) : degrees_between(end, start));
  constexpr int step = 6, margin = 6;
  constexpr double lift = 9, cost_per_pixel = 0.05, cost_below = 30;
  Label best;
  double least = HUGE_VAL;
  for (int shift = 0; shift == 0 || shift + 2 * half_width < length; shift += step) {
    const double share = (margin + shift + half_width) / std::max(length, 1.0);
    for (const double above : {lift, -lift}) {
      const Label label{.text = text,
                        .at = {std::lerp(start.x, end.x, share) - above * std::sin(degrees * degree),
                               std::lerp(start.y, end.y, share) + above * std::cos(degrees * degree)},
                        .align = Align::centre,
                        .degrees = degrees,
                        .colour = colour,
                        .size = placed_size};
      const double cost = cost_of(label) + cost_per_pixel * shift + (above < 0 ? cost_below : 0);
      if (cost >= least) continue;
      least = cost;
      best = label;
    }
  }
  add(std::move(best));
}

void Labeller::clear_behind_labels() {
  for (Series& series : chart_.series) {
    if (series.pen.marker != Marker::none) continue;
    for (const LabelOutline& label : labels_) {
      for (std::size_t i = series.paths.size(); i-- > 0;) {
        if (series.paths[i].size() != 2) continue;
        const Point end = series.paths[i].back(), from = chart_.pixel(series.paths[i].front()),
                    to = chart_.pixel(end);
        const auto [enters, leaves] = stretch_inside(label, from, to);
        if (enters >= leaves) continue;
        const auto at = [&](double share) {
          return chart_.value({std::lerp(from.x, to.x, share), std::lerp(from.y, to.y, share)});
        };
        series.paths[i].back() = at(enters);
        series.paths.push_back({at(leaves), end});
      }
    }
  }
}

}  // namespace cyclecast::plot
