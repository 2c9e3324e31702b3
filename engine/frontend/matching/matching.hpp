// Ties a kernel to its machine code. Positions only say who is charged for a block: how often it runs, and so
// the total, comes from the code itself.
#pragma once

#include "engine/program/emitted.hpp"
#include "engine/program/kernel.hpp"
#include "engine/program/machine_code.hpp"

namespace cyclecast {

// Unknown if the kernel has no function of its own in the code.
[[nodiscard]] OrUnknown<Emitted> emitted_for(const Kernel& kernel, const MachineCode& code);

// For a function without source: no block has an owner.
[[nodiscard]] Emitted emitted_alone(control::Skeleton skeleton, const MachineCode& code);

}  // namespace cyclecast
