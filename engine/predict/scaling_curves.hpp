// The time of each loop and kernel, from one core to the whole machine.
#pragma once

#include "engine/predict/explanation.hpp"

namespace cyclecast {

struct ScalingCurves {
  std::vector<Scaling> loops, kernels;  // By the prediction's.
};

// Code that asks for its team's size may run other loops on other teams. Without a planner, all teams run
// those of the prediction.
[[nodiscard]] ScalingCurves scaling_curves(const Prediction& prediction, const PlanTraffic& traffic,
                                           const Planner* planner);

}  // namespace cyclecast
