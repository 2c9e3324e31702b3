// A program on the machine's accelerator, beside the host.
#pragma once

#include <optional>

#include "engine/predict/device/offload_result.hpp"
#include "engine/predict/plan_traffic.hpp"
#include "engine/predict/planner.hpp"

namespace cyclecast {

// Empty without an accelerator, or if the host has no total. Without a planner, no size is varied.
[[nodiscard]] std::optional<OffloadPrediction> offload_of(const PlanTraffic& traffic, const Planner* planner);

}  // namespace cyclecast
