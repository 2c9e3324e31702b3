// The pictures of each result, by the names that users choose them with. The first name is the default.
#pragma once

#include "engine/report/plot/pictures.hpp"

namespace cyclecast::plot {

using Kinds = std::vector<std::string>;

[[nodiscard]] Kinds prediction_kinds();
[[nodiscard]] Kinds advice_kinds();
[[nodiscard]] Kinds sweep_kinds();
[[nodiscard]] Kinds comparison_kinds();

// However it is spelt. Throws InputError, as do the charts.
[[nodiscard]] std::string kind_among(const Kinds& kinds, const std::string& typed);

[[nodiscard]] Chart chart_of(const Exhibit& exhibit, const std::string& kind);
[[nodiscard]] Chart chart_of(const Advice& advice, const Exhibit& exhibit, const std::string& kind);
// `was_named`: the user chose the kind.
[[nodiscard]] Chart chart_of(const Sweep& sweep, const std::string& kind, bool was_named);

}  // namespace cyclecast::plot
