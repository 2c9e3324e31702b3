// Entering a loop, leaving it and its remainder add to T_OL and to T_nOL, as the port model times them.
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_short_loops(const OneCore& core, Terms& terms) {
  const Cycles start_up = core.work.start_up * core.work.iterations;
  terms.arithmetic += start_up;
  terms.accesses += start_up;
}

extern const RefinementRule short_loops{"start-up and remainder of short loops", apply_short_loops};

}  // namespace cyclecast
