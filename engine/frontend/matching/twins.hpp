#pragma once

#include "engine/program/program.hpp"

namespace cyclecast {

// Loops from one Fortran statement or one macro have the same position, so each has matched the machine code
// of all. Leaves each machine loop to those whose work it resembles most.
void tell_twins_apart(std::vector<LoopMatch>& matches, const Kernel& kernel, const MachineCode& code);

}  // namespace cyclecast
