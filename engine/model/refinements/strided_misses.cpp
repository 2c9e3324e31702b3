// An access that skips lines is taken to be unprefetched: a line takes latency / `outstanding_misses`
// (Little's law).
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_strided_misses(const OneCore& core, Terms& terms) {
  const double in_flight = core.machine.refinements.outstanding_misses;
  for (LinkTerms& level : terms.links)
    level.misses += core.miss_penalty(level.link, level.strided(), in_flight);
}

extern const RefinementRule strided_misses{
    .name = "latency of strided misses", .apply = apply_strided_misses, .is_latency = true};

}  // namespace cyclecast
