// Explains the machine loops of one copy of a source loop: as written, unrolled, interchanged or jammed.
#pragma once

#include "engine/program/program.hpp"

namespace cyclecast {

// `known`: the sizes that the compiler may have known. Gives no versions if no explanation holds.
[[nodiscard]] LoopMatch explain_copy(const Kernel& kernel, int source_loop, const MachineCode& code,
                                     const std::vector<int>& copy, const SizeValues& known);

}  // namespace cyclecast
