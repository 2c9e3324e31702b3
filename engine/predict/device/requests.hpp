// What the threads of a device ask of its cache.
//
// Neighbouring threads share a sector if they are less than one apart. So b[i] costs 8 bytes a thread, and
// b[4 * i] a sector of 32. a[i - 1] and a[i + 1] cost no more than a[i], but a[i + n] does.
#pragma once

#include "engine/predict/bound_kernel.hpp"
#include "engine/predict/device/device_share.hpp"

namespace cyclecast {

struct RequestSetting {
  const std::vector<int>& arrays;  // By the kernel's array: its number in the pass.
  int thread_loop = -1;            // Neighbouring threads are its neighbouring iterations; -1 for one thread.
  Bytes sector;
  double repeats = 1;
};

// Adds the requests, waits and atomics of an innermost loop and of the bodies round it that count with it.
// Precondition: the share has its nest and its grids.
void add_requests(DeviceShare& share, const BoundKernel& bound, int loop, const RequestSetting& setting);

}  // namespace cyclecast
