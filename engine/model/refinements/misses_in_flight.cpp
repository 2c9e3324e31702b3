// One core has only so many misses in flight (Little's law), which gives a second bound, the fetch time: the
// sum over the levels of the lines that lie there, over the level's measured `one_core` rate.
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_misses_in_flight(const OneCore& core, Terms& terms) {
  for (LinkTerms& level : terms.links) {
    level.streaming = one_core_time(core.machine, level.link, level.own, core.clock);
  }
}

extern const RefinementRule misses_in_flight{"one core's limited misses in flight", apply_misses_in_flight};

}  // namespace cyclecast
