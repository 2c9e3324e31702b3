// The compile phase: from a file to its Program.
#pragma once

#include "engine/frontend/request.hpp"

namespace cyclecast {

// Both throw InputError.
[[nodiscard]] Build build_program(const Request& request, const Target& target);
// The same, but a function that the compiler specialised for its only caller is compiled again for any size,
// if `sizes` overrides one.
[[nodiscard]] Build build_program(const Request& request, const Target& target, const GivenSizes& sizes);

[[nodiscard]] bool is_specialised_against(const Build& build, const GivenSizes& sizes);

}  // namespace cyclecast
