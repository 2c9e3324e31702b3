// The time of each loop and kernel, from one core to the whole machine.
#pragma once

#include "engine/predict/planner.hpp"
#include "engine/predict/prediction.hpp"

namespace cyclecast {

struct ScalingPoint {
  int cores = 1;
  CyclesPerCl cycles;
  double speed_up = 1;
};

struct Scaling {
  std::vector<ScalingPoint> points;  // From one core to the whole machine.
  std::optional<int> saturation;     // The first core count at which a shared link is saturated.
};

struct ScalingCurves {
  std::vector<Scaling> loops, kernels;  // By the prediction's.
};

// Code that asks for its team's size may run other loops on other teams. Without a planner, all teams run
// those of the prediction.
[[nodiscard]] ScalingCurves scaling_curves(const Prediction& prediction, const PlanTraffic& traffic,
                                           const Planner* planner);

}  // namespace cyclecast
