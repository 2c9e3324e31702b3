// In which iterations two accesses meet the same element, one of them as a store.
//
// An address is read as subscripts, one per distinct stride. A subscript that follows the same loop in both
// accesses fixes that loop's distance: a[j][i] = a[j-1][i+1] gives (1, -1). Any other leaves it unknown, so
// the test errs towards forbidding. Arrays of different names are taken not to overlap.
#pragma once

#include <optional>
#include <vector>

#include "engine/advice/sites.hpp"

namespace cyclecast {

// By depth: the counter at the second access less that at the first; empty if it may be anything.
using Distances = std::vector<std::optional<std::int64_t>>;

// For the outer `levels` loops of both, whether or not they are the same loops. Empty if they never meet.
[[nodiscard]] std::optional<Distances> dependence(const Site& first, const Site& second, int levels);

// Whether they meet only in different iterations of a loop outside `depth`.
[[nodiscard]] bool carried_outside(const Distances& distances, int depth);

// An array whose order of reads and writes would change if the loops from `depth` inwards ran in another
// order. The sites lie along one path of loops.
[[nodiscard]] std::optional<int> array_against_reordering(std::span<const Site> sites, int depth);

// An array through which an iteration of the loop at `depth` may need an earlier one's result. The sites lie
// in that loop.
[[nodiscard]] std::optional<int> array_carried_by(std::span<const Site> sites, int depth);

// An array that an iteration may store to where a later statement of an earlier iteration loads or stores.
// Vector code would turn the two round.
[[nodiscard]] std::optional<int> array_overwritten_early(std::span<const Site> sites, int depth);

// An array that keeps neighbouring iterations of the loop at `depth` from running side by side, even if each
// stays one iteration of the loop inside behind the one before.
[[nodiscard]] std::optional<int> array_against_interleaving(std::span<const Site> sites, int depth);

}  // namespace cyclecast
