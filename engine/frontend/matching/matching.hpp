// Which machine loops run a source loop, and how many of its iterations each trip does.
#pragma once

#include <string>
#include <vector>

#include "engine/program/kernel.hpp"
#include "engine/program/machine_code.hpp"
#include "engine/program/match.hpp"

namespace cyclecast {

// By source loop; empty for those with inner loops.
[[nodiscard]] std::vector<LoopMatch> match_loops(const Kernel& kernel, const MachineCode& code);

}  // namespace cyclecast
