// A prefetcher must first see a stream, so the first `prefetch_start_up` bytes of each run are misses.
// Calibration measures them with short runs at random places.
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_stream_start_up(const OneCore& core, Terms& terms) {
  const Refinements& keys = core.machine.refinements;
  for (LinkTerms& level : terms.links) {
    if (level.own.run.value <= 0) continue;
    const double share = std::min(1.0, keys.prefetch_start_up / level.own.run);
    level.misses += core.miss_penalty(level.link, level.sequential() * share, keys.outstanding_misses);
    level.unfollowed *= 1 - share;  // No line pays twice.
  }
}

extern const RefinementRule stream_start_up{"start-up of prefetch streams", apply_stream_start_up};

}  // namespace cyclecast
