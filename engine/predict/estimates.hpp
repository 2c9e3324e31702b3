// A real program has odd loops that the model refuses, mostly in its set-up. A recording has counted their
// operations, which says roughly how long they take. If that is little, the total does not hang on them.
#pragma once

#include <set>
#include <string>

#include "engine/predict/call_plan.hpp"
#include "engine/predict/results.hpp"

namespace cyclecast {

// What one call was seen to do.
struct RecordedWork {
  double operations = 0;
  bool has_mean_trips = false;  // Data ends some of its loops.
};

// As plan_call, but with an estimate in place of each unknown loop. `missing` are the sizes that have only a
// stand-in.
[[nodiscard]] CallPlan plan_or_estimate(const CallSetting& setting, const std::set<std::string>& missing,
                                        const RecordedWork& recorded);

[[nodiscard]] CoreWork done_times(CoreWork core, double times);

// An assumption if estimates are a small part of `total`. Else unknowns, with the causes of the largest.
[[nodiscard]] Diagnostics verdict_on_estimates(const std::vector<LoopPrediction>& loops, Seconds total);

}  // namespace cyclecast
