// Which machine loops run a source loop, and how many of its iterations each trip does.
#pragma once

#include "engine/program/program.hpp"

namespace cyclecast {

// By source loop; empty for those with inner loops.
[[nodiscard]] std::vector<LoopMatch> match_loops(const Kernel& kernel, const MachineCode& code);

}  // namespace cyclecast
