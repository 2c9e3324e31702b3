#pragma once

#include <iosfwd>
#include <string>
#include <vector>

#include "engine/explore/comparison.hpp"
#include "engine/report/layout.hpp"

namespace cyclecast {

// With its heading. Text and page show the same cells.
[[nodiscard]] Table comparison_table(const Comparison& comparison);
// What the speed-ups refer to, as a sentence.
[[nodiscard]] std::string baseline_note(const Comparison& comparison);

void write_comparison_text(std::ostream& out, const Comparison& comparison, const Vocabulary& words,
                           Style style);
void write_comparison_json(std::ostream& out, const Comparison& comparison, const Vocabulary& words);
void write_comparison_csv(std::ostream& out, const Comparison& comparison, const Vocabulary& words);

}  // namespace cyclecast
