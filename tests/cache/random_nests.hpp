// Random affine nests: stencils, strides, transposes, triangles and imperfect nests, in any mixture.
#pragma once

#include <cstdint>

#include "engine/cache/nest.hpp"

namespace cyclecast::testing {

// The same seed gives the same program anywhere.
[[nodiscard]] Nests random_nests(std::uint64_t seed);

}  // namespace cyclecast::testing
