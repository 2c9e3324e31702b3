// The source's second opinion on the counts: the bytes stored and the flops done must be ones that a compiler
// can make of it.
#pragma once

#include "engine/predict/executed.hpp"

namespace cyclecast {

// By source loop: why its counts cannot be trusted, if so. Work may move between loops, so one is blamed only
// if the call as a whole disagrees.
[[nodiscard]] std::vector<std::optional<Diagnostic>> doubts_about(const Execution& execution,
                                                                  const BoundKernel& bound);

}  // namespace cyclecast
