// Arithmetic between the loads shortens the fetch time from memory by the share `paced_gain` * pace^2, where
// pace rises from 0 to 1 with the arithmetic. The form is empirical, from calibration's padded streams.
#include "engine/model/terms.hpp"

namespace cyclecast {

static void apply_paced_misses(const OneCore& core, Terms& terms) {
  constexpr double full_pace_ratio =
      3;  // The whole gain comes once the core is busy for a third of the time.
  if (!core.reaches_memory()) return;
  Cycles& streaming = terms.links.back().streaming;
  if (streaming.value <= 0) return;
  const double pace =
      std::min(1.0, full_pace_ratio * (core.work.overlapping * core.work.iterations / streaming));
  streaming *= 1 - core.machine.refinements.paced_gain * pace * pace;
}

extern const RefinementRule paced_misses{"arithmetic that paces the misses", apply_paced_misses};

}  // namespace cyclecast
