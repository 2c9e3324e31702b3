// Where an address can lie in a nest whose trip counts have no sizes left.
#pragma once

#include <span>
#include <vector>

#include "engine/predict/plan.hpp"

namespace cyclecast {

// The counters at each corner of the iteration space: every loop on its first or its last trip.
[[nodiscard]] std::vector<std::vector<std::int64_t>> corners_of(std::span<const Expression> trips);
// The counters halfway through each loop.
[[nodiscard]] std::vector<std::int64_t> middle_of(std::span<const Expression> trips);

// Exact for affine addresses and trip counts.
[[nodiscard]] ByteRange range_of(const Expression& address, int bytes, std::span<const Expression> trips);
// Grows `range`, which may be empty.
void include(ByteRange& range, const ByteRange& more);

}  // namespace cyclecast
