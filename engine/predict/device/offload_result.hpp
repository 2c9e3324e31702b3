// What a program is predicted to do on the machine's accelerator.
#pragma once

#include <optional>
#include <string>

#include "engine/predict/device/work.hpp"
#include "engine/predict/ranges.hpp"

namespace cyclecast {

// The loops of the calls of one name that run on the device, with their launches.
struct DeviceKernel {
  std::string name;
  Seconds seconds;
  Ends<Seconds> range;
  double launches = 0;
  std::string_view bound;
  Flops flops;  // As the source states them.
  Bytes bytes;  // From and to memory.
};

struct OffloadPrediction {
  std::string device;
  DeviceTime time;
  double launches = 0;
  int host_cores = 1;                     // The host's fastest team ...
  Seconds host;                           // ... and its time.
  double speed_up = 0;                    // Of the device over that team.
  std::string size;                       // The size that was varied; empty if none could be.
  std::optional<std::int64_t> pays_from;  // Its value from which the device wins.
  bool validated = false;
  Range range, copied_range;  // Of `time.resident` and `time.copied`.
  Ends<Seconds> kernels_range, launches_range, results_range, host_part_range, transfers_range;
  Ends<double> speed_up_range;
  std::vector<DeviceKernel> kernels;
  PlacedWork placed;
  Diagnostics diagnostics;
};

}  // namespace cyclecast
