// An access that crosses a cache line is replayed within the core, for `split_load` or `split_store`, while
// lines keep moving: INSPECT's 3D stencils (Hornich et al.) then take as long from L3 as from memory.
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_split_accesses(const OneCore& core, Terms& terms) {
  const Refinements& costs = core.machine.refinements;
  const LoopWork& work = core.work;
  terms.replays +=
      (work.split_loads * costs.split_load + work.split_stores * costs.split_store) * work.iterations.value;
}

extern const RefinementRule split_accesses{"line-crossing loads and stores", apply_split_accesses};

}  // namespace cyclecast
