// Finds a kernel's readings, such as its calls of atoi, in the machine code.
#pragma once

#include "engine/program/emitted.hpp"
#include "engine/program/kernel.hpp"

namespace cyclecast {

[[nodiscard]] std::vector<EmittedReading> reading_calls(const Kernel& kernel,
                                                        const control::Skeleton& skeleton);

}  // namespace cyclecast
