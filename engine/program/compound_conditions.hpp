// A condition with && or || is several branches on one line.
#pragma once

#include "engine/program/kernel.hpp"

namespace cyclecast {

// Sets the `parts` of the kernel's branches.
void find_compound_conditions(Kernel& kernel);

}  // namespace cyclecast
