// No prefetcher foresees an address that comes from data: a line takes latency / `outstanding_misses`
// (Little's law), and the whole latency if each address waits for the load before it.
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_scattered_misses(const OneCore& core, Terms& terms) {
  const double in_flight =
      core.work.chases_pointers ? core.work.siblings : core.machine.refinements.outstanding_misses;
  for (LinkTerms& level : terms.links)
    level.misses += core.miss_penalty(level.link, level.scattered(), in_flight);
}

extern const RefinementRule scattered_misses{
    .name = "latency of scattered misses", .apply = apply_scattered_misses, .is_latency = true};

}  // namespace cyclecast
