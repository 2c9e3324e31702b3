// The engine's results as public reports.
#pragma once

#include "api/border.hpp"
#include "engine/advice/advice.hpp"
#include "engine/explore/comparison.hpp"
#include "engine/explore/sweep.hpp"

namespace cyclecast::border {

[[nodiscard]] api::Report report_of(Exhibit exhibit, const Vocabulary& words);
[[nodiscard]] api::Report report_of(Advice advice, const Build& build, const Vocabulary& words);
[[nodiscard]] api::Report report_of(Sweep sweep, const Vocabulary& words);
[[nodiscard]] api::Report report_of(Comparison comparison, const Vocabulary& words);

}  // namespace cyclecast::border
