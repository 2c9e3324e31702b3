// The parts of a page that show one prediction.
#pragma once

#include "engine/explore/exhibit.hpp"
#include "engine/report/page/page.hpp"

namespace cyclecast {

// The longest of the longest kernel; -1 if there is none.
[[nodiscard]] int main_loop(const Prediction& prediction);

void add_unsupported_loops(Page& page, const Prediction& prediction, const Vocabulary& words);
void add_model_pictures(Page& page, const Exhibit& exhibit);
void add_kernel_table(Page& page, const Explanation& explanation);
void add_listing(Page& page, const SourceListing& listing, const Prediction& prediction);
void add_source(Page& page, const Exhibit& exhibit);
// Each loop's figures, and its instructions with their port pressure and the critical recurrence.
void add_loops(Page& page, const Explanation& explanation, const Vocabulary& words);
void add_conditions(Page& page, const Explanation& explanation);

}  // namespace cyclecast
