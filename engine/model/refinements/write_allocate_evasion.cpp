// Streams of whole-line stores need not read their lines from memory: the share `evasion` of those reads goes
// (Laukemann, Hager and Wellein, arXiv 2409.08108).
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_write_allocate_evasion(const OneCore& core, Terms& terms) {
  for (LinkTerms& level : terms.links) {
    // What a core does by itself, it also does to the lines of the last cache.
    const bool from_memory = ends_at_memory(core.machine, level.link);
    if (!from_memory && !ends_at_memory(core.machine, level.link + 1)) continue;
    const double share = from_memory ? core.evasion : core.machine.memory.evasion_one_core;
    const LinkTraffic before = level.own;
    level.own = without_allocates(level.own, share * core.work.whole_line_stores);
    if (from_memory) level.transfer = link_time(core.machine, level.link, level.own, core.clock);
    if (share <= 0) continue;
    // Lines that are written through no longer end in a nearer cache.
    Bytes passing = level.own.written_back - before.written_back;
    for (std::size_t nearer = level.link; nearer-- > 0 && passing.value > 0;) {
      LinkTraffic& own = terms.links[nearer].own;
      const Bytes ended = std::min(passing, own.written_back);
      own.written_back -= ended;
      passing -= ended;
    }
    // Those lines leave as non-temporal stores do, and cannot hide behind the reads as write-backs can.
    const Bytes through = (before.allocated - level.own.allocated) *
                          std::min(1.0, core.machine.memory.evasion_one_core / share);
    level.own.written_back -= through;
    level.own.streamed += through;
  }
}

extern const RefinementRule write_allocate_evasion{"write-allocate evasion", apply_write_allocate_evasion};

}  // namespace cyclecast
