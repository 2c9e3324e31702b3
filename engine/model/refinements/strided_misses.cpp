// An access that skips lines is taken to be unprefetched: a line takes latency / `outstanding_misses`
// (Little's law). Misses into one set of L1 take turns, so a stride that reaches few sets is slower still.
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_strided_misses(const OneCore& core, Terms& terms) {
  const double in_flight = core.machine.refinements.outstanding_misses;
  for (LinkTerms& level : terms.links)
    level.misses += core.miss_penalty(level.link, level.strided(), in_flight);
  if (terms.links.empty()) return;
  const LinkTraffic& first = core.traffic.front();
  const double lines = first.strided / core.machine.line;
  const Cycles anyway = std::max(core.streamed_line(0), core.latency_of(1) / in_flight) * lines;
  terms.links.front().misses += std::max(
      Cycles{}, core.machine.refinements.crowded_miss * (first.crowded / core.machine.line) - anyway);
}

extern const RefinementRule strided_misses{
    .name = "latency of strided misses", .apply = apply_strided_misses, .is_latency = true};

}  // namespace cyclecast
