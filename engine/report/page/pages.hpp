// Each result as a page of HTML: the verdict first, then pictures, source, machine code and assumptions.
#pragma once

#include <string>

#include "engine/advice/advice.hpp"
#include "engine/explore/comparison.hpp"
#include "engine/explore/exhibit.hpp"

namespace cyclecast {

[[nodiscard]] std::string prediction_page(const Exhibit& exhibit, const Vocabulary& words);
[[nodiscard]] std::string comparison_page(const Comparison& comparison, const Vocabulary& words);
// The exhibit is that of the advice's prediction.
[[nodiscard]] std::string advice_page(const Advice& advice, const Exhibit& exhibit, const Vocabulary& words);

// The verdict of a validation, from its absolute errors as shares.
[[nodiscard]] std::string accuracy_sentence(double median, double percentile_90);

}  // namespace cyclecast
