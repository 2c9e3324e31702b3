// The time of one pass over a workload on an accelerator:
//
//   T = sum over loops of (max(flops / peak, bytes / bandwidth) + launches * launch latency) + transfers
//
// where a transfer takes the link's latency plus its bytes over the link's bandwidth. 1,000 launches of 10 us
// cost 10 ms however little each does, so small loops lose to the host.
//
// A bound, not validated on a GPU: it takes every launch to fill the device. A device builds divides, roots
// and math functions from multiply-adds, so they count as the fewest flops that those take.
#pragma once

#include <string>
#include <vector>

#include "engine/machine/machine.hpp"

namespace cyclecast {

struct DeviceLoop {
  Flops flops;
  Bytes bytes;  // To and from the device's memory.
  int element_bytes = 8;
  double launches = 0;
  double divides = 0, calls = 0;  // Divides and roots, and calls to math functions.
};

struct DeviceWork {
  std::vector<DeviceLoop> loops;
  Seconds on_host;     // Of the loops that cannot run in parallel.
  double results = 0;  // Scalars that the host waits for, such as a time step.
  int arrays = 0;
  Bytes footprint;  // Of the arrays.
};

struct DeviceTime {
  Seconds kernels, launches, results, on_host;
  Seconds resident;        // Their sum: the arrays stay on the device.
  Seconds copied;          // The same if every array goes to the device and back on each pass.
  std::string bottleneck;  // Of `resident`, for people: "compute", "memory", "launches" or "serial loops".
  bool fits = true;        // In the device's memory.
};

[[nodiscard]] DeviceTime device_time(const Accelerator& device, const DeviceWork& work);

}  // namespace cyclecast
