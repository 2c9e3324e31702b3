// A program on the machine's accelerator, beside the host.
#pragma once

#include "engine/model/offload.hpp"
#include "engine/predict/planner.hpp"
#include "engine/predict/prediction.hpp"

namespace cyclecast {

struct OffloadPrediction {
  std::string device;
  DeviceTime time;
  double launches = 0;
  int host_cores = 1;                     // The host's fastest team ...
  Seconds host;                           // ... and its time.
  double speed_up = 0;                    // Of the device, with resident arrays, over that team.
  std::string size;                       // The size that was varied; empty if none could be.
  std::optional<std::int64_t> pays_from;  // Its value from which the device wins.
};

// Empty without an accelerator, or if the host has no total. Without a planner, no size is varied.
[[nodiscard]] std::optional<OffloadPrediction> offload_of(const PlanTraffic& traffic, const Planner* planner);

}  // namespace cyclecast
