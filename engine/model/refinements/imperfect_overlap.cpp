// In-core time and fetch time together take larger + `overlap_loss` * smaller^2 / larger. A cache's own loss
// counts by its part in the fetch time. The form is empirical, from calibration's padded streams.
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_imperfect_overlap(const OneCore& core, Terms& terms) {
  Cycles fetch;
  for (const LinkTerms& level : terms.links) fetch += level.fetch();
  const auto beside = [&](Cycles in_core, double Cache::* own_loss) {
    const auto [smaller, larger] = std::minmax(in_core, fetch);
    if (smaller.value == 0) return larger;
    const double usual = core.machine.refinements.overlap_loss;
    double loss = usual;
    for (const LinkTerms& level : terms.links) {
      const double own =
          ends_at_memory(core.machine, level.link) ? 0 : core.machine.caches[level.link + 1].*own_loss;
      if (own > 0) loss += (own - usual) * (level.fetch() / fetch);
    }
    return larger + loss * (smaller / larger) * smaller;
  };
  terms.at_least = std::max({terms.at_least, beside(terms.arithmetic, &Cache::overlap_loss),
                             beside(terms.accesses + terms.replays, &Cache::fill_loss)});
}

extern const RefinementRule imperfect_overlap{"imperfect overlap", apply_imperfect_overlap};

}  // namespace cyclecast
