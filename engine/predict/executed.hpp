// Counts the machine code of one call, and charges it to the source's loops.
#pragma once

#include "engine/counting/block_counts.hpp"
#include "engine/predict/execution.hpp"

namespace cyclecast {

[[nodiscard]] Execution execution_of(const BoundKernel& bound, const Emitted& emitted,
                                     const MachineCode& code, const EntrySetting& setting);

// The same from counts that are at hand. `guessed`: as Steering gives them.
[[nodiscard]] Execution execution_of(const BoundKernel& bound, const Emitted& emitted,
                                     const MachineCode& code, control::BlockCounts counts,
                                     const std::vector<int>& guessed);

}  // namespace cyclecast
