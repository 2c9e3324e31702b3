// Advice, for `cyclecast advise`. docs/advice.md has the JSON fields.
#pragma once

#include <iosfwd>

#include "engine/advice/advice.hpp"
#include "engine/report/layout.hpp"

namespace cyclecast {

// With its heading. Text and page show the same cells.
[[nodiscard]] Table headroom_table(const Advice& advice);

void write_advice_text(std::ostream& out, const Advice& advice, const Vocabulary& words, Style style = {});
void write_advice_json(std::ostream& out, const Advice& advice, const Vocabulary& words);

}  // namespace cyclecast
