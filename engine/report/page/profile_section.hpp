// A recorded run's profile as bars, each of which opens into its loops and their source lines.
#pragma once

#include "engine/explore/exhibit.hpp"
#include "engine/report/page/page.hpp"

namespace cyclecast {

// Only the hottest `opening` rows open, which bounds the size of the page.
void add_profile(Page& page, const Exhibit& exhibit, const Vocabulary& words, std::size_t opening);
void add_profile_and_assumptions(Page& page, const Exhibit& exhibit, const Vocabulary& words,
                                 std::vector<std::string> assumptions = {});

[[nodiscard]] std::string run_page(const Exhibit& exhibit, const Vocabulary& words);

}  // namespace cyclecast
