// Counts the machine code of one call, and charges it to the source's loops.
#pragma once

#include "engine/predict/execution.hpp"

namespace cyclecast {

[[nodiscard]] Execution execution_of(const BoundKernel& bound, const Emitted& emitted,
                                     const MachineCode& code, const EntrySetting& setting);

}  // namespace cyclecast
