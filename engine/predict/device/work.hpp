// A plan as work for a device.
#pragma once

#include <set>
#include "engine/predict/conditions.hpp"
#include "engine/predict/plan.hpp"

namespace cyclecast {

struct PlacedWork {
  DeviceWork work;             // Without the time on the host.
  std::vector<int> loops;      // By the work's: the plan's.
  std::vector<int> passes;     // Likewise.
  std::vector<Bytes> crowded;  // Likewise: memory's bytes if only a part of the cache kept data.
  bool is_directed = false;
  std::set<std::string> used_between_kernels;  // Arrays that the host's loops touch again and again.
};

// Precondition: the machine has an accelerator, and the plan was made for it.
[[nodiscard]] PlacedWork placed_work(const Plan& plan, const Machine& machine, const Conditions& conditions);

}  // namespace cyclecast
