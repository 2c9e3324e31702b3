// Advice, for `cyclecast advise`. docs/advice.md has the JSON fields.
#pragma once

#include <iosfwd>

#include "engine/advice/advice.hpp"
#include "engine/report/layout.hpp"

namespace cyclecast {

void write_advice_text(std::ostream& out, const Advice& advice, Style style = {});
void write_advice_json(std::ostream& out, const Advice& advice);

}  // namespace cyclecast
