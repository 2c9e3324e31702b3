// The compile phase for a recording: each unit with the compiler and the flags of the user's build.
#pragma once

#include "engine/frontend/build.hpp"

namespace cyclecast {

// Throws InputError.
[[nodiscard]] Build build_recording(const Request& request, const Target& target);

}  // namespace cyclecast
