// Values that the rest of the file fixes for a function.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/frontend/source/places.hpp"

namespace cyclecast {

// The constant that every call in the module passes for this place, or that a global never changes from.
// Reals come through comparable().
[[nodiscard]] std::optional<std::int64_t> fixed_value(const Place& place);

}  // namespace cyclecast
