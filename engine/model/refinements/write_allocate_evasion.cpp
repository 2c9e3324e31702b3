// Streams of whole-line stores need not read their lines from memory: the share `evasion` of those reads goes
// (Laukemann, Hager and Wellein, arXiv 2409.08108).
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_write_allocate_evasion(const OneCore& core, Terms& terms) {
  if (!core.reaches_memory()) return;
  LinkTerms& memory = terms.links.back();
  memory.own = evaded(core.machine, memory.link, memory.own, core.evasion);
  memory.transfer = link_time(core.machine, memory.link, memory.own, core.clock);
}

extern const RefinementRule write_allocate_evasion{"write-allocate evasion", apply_write_allocate_evasion};

}  // namespace cyclecast
