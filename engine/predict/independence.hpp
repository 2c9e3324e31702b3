// Whether a team could share the iterations of a loop that has no directive.
//
// Two accesses meet if the difference of their addresses, a sum of strides times counters, can be zero while
// the loop's counter differs. Each counter is given its widest range, so the test errs towards serial. Arrays
// of different names are taken not to overlap.
#pragma once

#include "engine/predict/bound_kernel.hpp"

namespace cyclecast {

struct Independence {
  std::optional<Diagnostic> obstacle;
  bool reduces = false;
};

// `with_atomics`: adding to elements that data chooses is no obstacle.
[[nodiscard]] Independence independence_of(const BoundKernel& bound, int loop, bool with_atomics = false);

}  // namespace cyclecast
