// Rows of horizontal bars. A row's lanes run side by side; the segments of one lane follow each other.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/report/plot/chart.hpp"

namespace cyclecast::plot {

struct Segment {
  std::size_t kind = 0;
  double length = 0;
  std::vector<std::string> texts;  // The first that fits is written inside.
};

struct Lane {
  std::vector<Segment> segments;
  std::string text;          // After its end.
  double low = 0, high = 0;  // A range round its end, if it has one.

  [[nodiscard]] double length() const;
};

struct BarRow {
  std::string name;
  std::vector<Lane> lanes;
  std::optional<double> mark;  // A line across all lanes.
  std::string mark_text;
};

struct SegmentKind {
  std::string title;
  std::string_view colour;
};

struct Bars {
  std::string title, axis, mark_title;
  std::vector<SegmentKind> kinds;
  std::vector<BarRow> rows;
  std::vector<std::string> notes;
};

[[nodiscard]] Chart bar_chart(const Bars& bars);

}  // namespace cyclecast::plot
