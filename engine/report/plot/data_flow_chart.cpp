// Calls are rows and arrays are columns, so that no edge crosses another or a name.
#include <fmt/core.h>

#include <algorithm>

#include "engine/report/layout.hpp"
#include "engine/report/plot/pictures.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::plot {

Chart data_flow_chart(const DataFlow& flow) {
  constexpr double row_pixels = 22, column_pixels = 26, gap = 10, share_room = 46, name_room = 130,
                   side = 0.17;
  constexpr std::size_t most_calls = 200, most_arrays = 100;
  std::vector<std::string> arrays;
  for (const DataFlow::Edge& edge : flow.edges) add_once(arrays, edge.array);
  Layout layout{
      .left = 0,
      .notes = {flow.sentence, "Calls run from top to bottom, each with its share of the time on one core."}};
  if (flow.nodes.size() > most_calls || arrays.size() > most_arrays) {
    layout.notes.push_back(
        fmt::format("Only the first {} calls and {} arrays are shown.", most_calls, most_arrays));
  }
  arrays.resize(std::min(arrays.size(), most_arrays));
  const auto rows = static_cast<double>(std::min(flow.nodes.size(), most_calls));
  const auto columns = static_cast<double>(std::max<std::size_t>(arrays.size(), 1));

  Series guides{.pen = {.colour = colour::light, .width = 0.7}};
  Series handed{"handed on", {.colour = colour::blue}};
  Series carried{"into the next pass", {.colour = colour::grey, .dash = Dash::dashed, .width = 1.2}};
  Series reads{"reads", {colour::blue, Marker::circle, Dash::none}, {{}}};
  Series writes{"writes", {colour::vermilion, Marker::square, Dash::none}, {{}}};
  const auto height_of = [&](int node) { return rows - 0.5 - node; };
  for (const DataFlow::Edge& edge : flow.edges) {
    const auto x = static_cast<double>(std::ranges::find(arrays, edge.array) - arrays.begin()) + 0.5;
    // A call reads before it writes.
    const Point from{x, height_of(edge.from) - side}, to{x, height_of(edge.to) + side};
    writes.paths.front().push_back(from);
    reads.paths.front().push_back(to);
    if (edge.next_pass) {
      carried.paths.insert(carried.paths.end(), {{from, {x, 0}}, {{x, rows}, to}});
    } else {
      handed.paths.push_back({from, to});
    }
  }
  for (int node = 0; node < rows; ++node) {
    guides.paths.push_back({{0, height_of(node)}, {columns, height_of(node)}});
    layout.left = std::max(layout.left, text_width(shortened(flow.nodes[node].name)));
  }
  for (const std::string& array : arrays)
    layout.top = std::max(layout.top, text_width(shortened(array, name_room)) + gap);
  layout.left += share_room + 2 * gap;
  layout.frame_width = columns * column_pixels;
  layout.frame_height = std::max(rows, 1.0) * row_pixels;

  Chart chart{.title = "Data flow: which call hands which array to which",
              .x = {.high = columns},
              .y = {.high = std::max(rows, 1.0)},
              .series = {guides, carried, handed, writes, reads}};
  lay_out(chart, layout);
  for (int node = 0; node < rows; ++node) {
    const double y = chart.pixel({0, height_of(node)}).y, right = chart.frame.left - gap;
    chart.labels.push_back({shortened(flow.nodes[node].name), {right - share_room, y}, Align::right});
    chart.labels.push_back({percent_text(flow.nodes[node].share), {right, y}, Align::right});
  }
  for (std::size_t i = 0; i < arrays.size(); ++i) {
    const double x = chart.pixel({static_cast<double>(i) + 0.5, 0}).x;
    chart.labels.push_back(
        {shortened(arrays[i], name_room), {x, chart.frame.top + gap / 2}, Align::left, 90});
  }
  return chart;
}

}  // namespace cyclecast::plot
