// The parallel regions of a binary, from its calls of an OpenMP library.
#pragma once

#include "engine/predict/lifting/sightings.hpp"

namespace cyclecast {

// In each region, the outermost loop that moves through data is shared. `frames` are by the kernel's loop.
void add_teams(Kernel& kernel, const Emitted& emitted, const MachineCode& code, const Sightings& seen,
               const std::vector<int>& frames);

}  // namespace cyclecast
