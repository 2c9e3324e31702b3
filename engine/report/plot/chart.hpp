// A picture as plain values. Its size and margins are fixed here rather than by gnuplot, so that labels can
// be kept apart before anything is drawn.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cyclecast::plot {

struct Point {
  double x = 0, y = 0;
};

struct Box {
  double left = 0, bottom = 0, right = 0, top = 0;
};

// The palette of Okabe and Ito, which stays distinct under each kind of colour blindness, and greys.
namespace colour {
constexpr std::string_view blue = "#0072B2", vermilion = "#D55E00", green = "#009E73", purple = "#CC79A7",
                           orange = "#E69F00", sky = "#56B4E9", yellow = "#F0E442", black = "#000000",
                           dark = "#444444", grey = "#888888", light = "#DDDDDD", white = "#FFFFFF";
}  // namespace colour

// gnuplot's point and dash types.
enum class Marker {
  none = 0,
  cross = 2,
  open_square = 4,
  square,
  open_circle,
  circle,
  open_triangle,
  triangle,
  open_wedge,
  wedge,
  open_diamond,
  diamond,
};
enum class Dash { none, solid, dashed, dotted, dash_dot, dash_dot_dot };

struct Pen {
  std::string_view colour = colour::black;
  Marker marker = Marker::none;
  Dash dash = Dash::solid;
  double width = 2;
};

// Any two of the first `most_series` differ in more than colour.
constexpr std::size_t most_series = 12;
[[nodiscard]] Pen series_pen(std::size_t index);
[[nodiscard]] Marker hollow(Marker marker);

struct Whisker {
  double x = 0, y = 0, low = 0, high = 0;
};

// One entry of the legend, unless it has no title. It holds one of paths, boxes and ranges.
struct Series {
  std::string title;
  Pen pen;
  std::vector<std::vector<Point>> paths;
  std::vector<Box> boxes;
  std::vector<Whisker> ranges;
};

enum class Align { left, centre, right };

// In pixels from the lower left corner; `at` is halfway up the text.
struct Label {
  std::string text;
  Point at;
  Align align = Align::left;
  double degrees = 0;
  std::string_view colour = colour::black;
  double size = 13;
};

struct Tick {
  double value = 0;
  std::string text;
};

struct ChartAxis {
  std::string title;
  double low = 0, high = 1;
  bool logarithmic = false;
  std::vector<Tick> ticks;

  [[nodiscard]] double share(double value) const;
  [[nodiscard]] double value_at(double share) const;
};

[[nodiscard]] ChartAxis linear_axis(std::string title, double low, double high, bool whole = false);
[[nodiscard]] ChartAxis logarithmic_axis(std::string title, double low, double high);
// For sizes in bytes: at powers of two, or at multiples of one. They have no text.
[[nodiscard]] std::vector<Tick> binary_ticks(const ChartAxis& axis);

struct Chart {
  std::string title;
  double width = 0, height = 0;
  Box frame;  // Of the data, in pixels.
  ChartAxis x, y;
  std::vector<Series> series;
  std::vector<Label> labels;  // All text but the ticks and the legend.

  [[nodiscard]] Point pixel(Point value) const;
  [[nodiscard]] Point value(Point pixel) const;
};

// Room in pixels. The legend stands to the right of the frame, and notes below it.
struct Layout {
  double frame_width = 620, frame_height = 440, left = 70, right = 20, top = 0;
  std::vector<std::string> notes;
};

// Sets the chart's size and frame, and adds its title and notes. Its series must have their titles.
void lay_out(Chart& chart, const Layout& layout);
[[nodiscard]] Point legend_corner(const Chart& chart);  // The upper left one.

// No less than the text needs in the common sans-serif fonts.
[[nodiscard]] double text_width(std::string_view text, double size = Label{}.size);
// With an ellipsis in the middle if it is wider than that, since long names tend to differ at either end.
[[nodiscard]] std::string shortened(std::string_view text, double width = 230);

}  // namespace cyclecast::plot
