// The changes that compilers make to the order of a nest's accesses. `depth` is that of `outer`.
#pragma once

#include <optional>
#include <vector>

#include "engine/cache/nest.hpp"

namespace cyclecast {

// Moves `outer` inside the loop `levels` further in. What stands between the loops goes into a nest of its
// own. Empty unless each holds one loop, and no bound in there depends on the counter of `outer`.
[[nodiscard]] std::optional<std::vector<Loop>> interchanged(const Loop& outer, int depth, int levels);

// Unrolls `outer` and merges the copies of its inner loop. Empty if their bounds differ.
[[nodiscard]] std::optional<Loop> jammed(const Loop& outer, int depth, int copies);

}  // namespace cyclecast
