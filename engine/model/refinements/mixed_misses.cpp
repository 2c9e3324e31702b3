// With r lines from L2 among m from memory, a loop stalls for `mixed_miss_stall` * r m / (r + m): the rarer
// kind limits how often the two meet. The form is empirical, from calibration's streams that reread rows.
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_mixed_misses(const OneCore& core, Terms& terms) {
  if (terms.links.size() < 2 || !core.reaches_memory()) return;
  const double near = terms.links.front().own.loaded / core.machine.line;
  const double far = terms.links.back().own.in() / core.machine.line;
  if (near + far > 0) terms.stalls += core.machine.refinements.mixed_miss_stall * (near * far / (near + far));
}

extern const RefinementRule mixed_misses{"hits in L2 among misses to memory", apply_mixed_misses};

}  // namespace cyclecast
