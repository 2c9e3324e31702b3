// The compile phase for a recording: each unit with the compiler and the flags of the user's build.
#pragma once

#include "engine/frontend/request.hpp"
#include "engine/frontend/workload/recording.hpp"

namespace cyclecast {

// Throws InputError.
[[nodiscard]] Build build_recording(const Request& request, const Target& target);

// By source.
[[nodiscard]] std::vector<BuildOptions> options_of_sources(const RecordedProgram& recorded,
                                                           const Request& request);

}  // namespace cyclecast
