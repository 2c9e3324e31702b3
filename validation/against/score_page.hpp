#pragma once

#include <string>

#include "engine/report/plot/chart.hpp"
#include "validation/against/score.hpp"

namespace cyclecast {

// Of the rows in the first row's unit.
[[nodiscard]] plot::Chart score_chart(const Score& score, const std::string& table);
[[nodiscard]] std::string score_page(const Score& score, const std::string& table, const Vocabulary& words);

}  // namespace cyclecast
