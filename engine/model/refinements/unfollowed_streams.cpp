// Of n sequential streams, the share n / `prefetch_streams` - 1 is not prefetched. From memory those lines
// take `many_streams_slowdown` times as long, if that is known; else each is a miss. The form is empirical,
// from calibration's sums over more and more arrays.
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_unfollowed_streams(const OneCore& core, Terms& terms) {
  const Refinements& keys = core.machine.refinements;
  if (keys.prefetch_streams == 0) return;
  for (LinkTerms& level : terms.links) {
    const Bytes bytes =
        level.sequential() * std::clamp(level.own.streams / keys.prefetch_streams - 1, 0.0, 1.0);
    if (keys.many_streams_slowdown > 0 && ends_at_memory(core.machine, level.link)) {
      level.unfollowed = (bytes / core.machine.line) * core.streamed_line(level.link) *
                         std::max(0.0, keys.many_streams_slowdown - 1);
    } else {
      level.unfollowed = core.miss_penalty(level.link, bytes, keys.outstanding_misses);
    }
  }
}

extern const RefinementRule unfollowed_streams{"more streams than the prefetchers follow",
                                               apply_unfollowed_streams};

}  // namespace cyclecast
