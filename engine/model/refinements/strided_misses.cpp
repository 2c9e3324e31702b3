// An access that leaps over half a page is taken to be unprefetched: a line takes latency /
// `outstanding_misses` (Little's law). Misses into one set of L1 take turns, so a stride that reaches few
// sets is slower still.
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_strided_misses(const OneCore& core, Terms& terms) {
  const double in_flight = core.machine.refinements.outstanding_misses;
  for (LinkTerms& level : terms.links)
    level.misses += core.miss_penalty(level.link, std::min(level.own.leaping, level.strided()), in_flight);
  if (terms.links.empty()) return;
  LinkTerms& first = terms.links.front();
  const Cycles anyway = core.streamed_line(0) * (first.strided() / core.machine.line) +
                        core.miss_penalty(0, std::min(first.own.leaping, first.strided()), in_flight);
  const Cycles in_turns =
      core.machine.refinements.crowded_miss * (core.traffic.front().crowded / core.machine.line);
  first.misses += std::max(Cycles{}, in_turns - anyway);
}

extern const RefinementRule strided_misses{
    .name = "latency of strided misses", .apply = apply_strided_misses, .is_latency = true};

}  // namespace cyclecast
