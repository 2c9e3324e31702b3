// What, besides its arrays, keeps the iterations of a loop in their order.
#pragma once

#include "engine/advice/subject.hpp"

namespace cyclecast {

// All of these look at the source's loop at `depth` round a loop of the plan, and give a sentence or nothing.

// Why not even its number of iterations is certain.
[[nodiscard]] std::optional<std::string> why_open_ended(const AdviceSubject& subject, int loop, int depth);
// Why its iterations may not run in another order or side by side.
[[nodiscard]] std::optional<std::string> why_in_order(const AdviceSubject& subject, int loop, int depth);
// What else changes if the loops from `depth` inwards do run in another order. It starts with a space.
[[nodiscard]] std::string side_effects_of_reordering(const AdviceSubject& subject, int loop, int depth);

}  // namespace cyclecast
