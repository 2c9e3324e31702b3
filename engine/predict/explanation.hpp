// A prediction with all that a full report shows beside it: the same loops with their data in each level, on
// every team, and at other sizes. Costs hundreds of evaluations.
#pragma once

#include "engine/model/roofline.hpp"
#include "engine/predict/device/offload_prediction.hpp"
#include "engine/predict/ranges.hpp"
#include "engine/predict/reuses.hpp"
#include "engine/predict/scaling_curves.hpp"
#include "engine/predict/sensitivity.hpp"

namespace cyclecast {

// On one core, with the data in this level.
struct LevelTime {
  std::string level;
  CyclesPerCl textbook, refined;
};

// All empty for a loop that is unknown.
struct LoopDetails {
  std::vector<LevelTime> levels;
  Scaling scaling;
  Roofline roofline;
  std::vector<DataReuse> reuses;
  std::vector<TrafficRange> ranges;  // By link; empty without index arrays.
};

struct KernelDetails {
  std::vector<LevelTime> levels;
  Scaling scaling;
};

struct Explanation {
  Prediction prediction;  // With further diagnostics: on the machine, the conditions and breaks nearby.
  Machine machine;
  std::vector<LoopDetails> loops;      // By the prediction's,
  std::vector<KernelDetails> kernels;  // as are these.
  std::vector<double> speed_ups;       // Of the total, from one core to the whole machine.
  std::optional<OffloadPrediction> offload;
  Ranges ranges;
};

// Both throw InputError.
[[nodiscard]] Explanation explain(const Planner& planner, const Machine& machine,
                                  const Conditions& conditions);
// Without what needs plans at other sizes: the limits of reuses, and the size from which offloading pays.
[[nodiscard]] Explanation explain(const Plan& plan, const Machine& machine, const Conditions& conditions);

}  // namespace cyclecast
