// Machine code shows a[i] and a[i - lag] as two unrelated streams. The sizes say how far apart they are.
#pragma once

#include "engine/core/options.hpp"
#include "engine/predict/bound_kernel.hpp"

namespace cyclecast {

// For the loads of a source loop that read what it stored a few iterations before, in one of its machine
// loops.
[[nodiscard]] std::vector<StreamDistance> carried_streams(const BoundKernel& bound, int loop,
                                                          const MachineLoop& code);

}  // namespace cyclecast
