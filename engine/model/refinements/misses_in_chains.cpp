// A chain starts when its slowest load arrives, and the window holds only so many chains. If m scattered
// misses fall at random on c chains, c (1 - exp(-m / c)) of them (Poisson) wait for the next level's latency.
#include <cmath>

#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_misses_in_chains(const OneCore& core, Terms& terms) {
  const DependencyChain& chain = core.work.chain;
  if (chain.in_flight == 0) return;
  const double count = core.work.iterations / chain.iterations;
  // The pipeline may have shown more of them to overlap.
  const double in_flight = terms.arithmetic.value > 0
                               ? std::max(chain.in_flight, chain.latency * count / terms.arithmetic)
                               : chain.in_flight;
  terms.chains = chain.latency * count / in_flight;
  for (LinkTerms& level : terms.links) {
    const double misses = core.traffic[level.link].scattered / core.machine.line;
    const double chains_that_miss = count * -std::expm1(-misses / count);
    const Cycles further = std::max(Cycles{}, core.latency_of(level.link + 1) - core.latency_of(level.link));
    level.in_chains = further * chains_that_miss / in_flight;
  }
}

extern const RefinementRule misses_in_chains{"scattered misses that lengthen dependency chains",
                                             apply_misses_in_chains};

}  // namespace cyclecast
