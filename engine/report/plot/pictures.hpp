// Each result as a chart. Those of many kernels show the `most_series` longest, and say so.
#pragma once

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "engine/advice/advice.hpp"
#include "engine/explore/comparison.hpp"
#include "engine/explore/sweep.hpp"
#include "engine/report/plot/chart.hpp"

namespace cyclecast::plot {

// Whose bytes an intensity counts: memory's, each level's in turn, or those of the core's loads and stores.
enum class RooflineKind { classic, hierarchical, cache_aware };
constexpr std::array roofline_kinds{"roofline", "hierarchical", "cache-aware"};
[[nodiscard]] std::optional<RooflineKind> roofline_named(std::string_view name);

[[nodiscard]] Chart roofline_chart(const Exhibit& exhibit, RooflineKind kind);
[[nodiscard]] Chart ecm_chart(const Exhibit& exhibit);
[[nodiscard]] Chart scaling_chart(const Explanation& explanation);

enum class SweptFigure { cycles, seconds };

// Over the first axis, with a line for each kernel and each value of the other axes. Both throw InputError
// for a sweep that they cannot show.
[[nodiscard]] Chart sweep_chart(const Sweep& sweep, SweptFigure figure);
[[nodiscard]] Chart roofline_chart(const Sweep& sweep, RooflineKind kind);

[[nodiscard]] Chart comparison_chart(const Comparison& comparison);
[[nodiscard]] Chart gains_chart(const Advice& advice);
[[nodiscard]] Chart upgrades_chart(const Advice& advice);
[[nodiscard]] Chart data_flow_chart(const DataFlow& flow);

struct Agreement {
  std::string name, group;
  double predicted = 0, measured = 0;                  // In the chart's unit; zero if missing.
  std::optional<std::pair<double, double>> quartiles;  // Of the samples.
};

// Predicted against measured, with the worst misses named.
[[nodiscard]] Chart agreement_chart(const std::string& subject, const std::vector<Agreement>& results,
                                    const std::string& unit = "cycles per cache line of work");

}  // namespace cyclecast::plot
