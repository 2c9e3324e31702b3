// Dependencies between micro-operations, within a trip and from one to the next.
//
// A cycle of dependencies with a total latency L that closes after k trips allows a trip every L / k cycles
// at best. The recurrence is the greatest such ratio, from Howard's algorithm.
#pragma once

#include <span>
#include <vector>

#include "engine/core/micro_ops.hpp"
#include "engine/core/options.hpp"

namespace cyclecast {

// Ties each load to the latest store that wrote its bytes, and gives it the forwarding time as its latency.
// Accesses in different streams are taken not to overlap, unless their distance is given.
void link_loads_to_stores(std::vector<MicroOp>& ops, const MachineLoop& loop, const PortModel& model,
                          std::span<const StreamDistance> distances);

struct Chains {
  double recurrence = 0;
  std::vector<int> critical;   // Micro-operations along that cycle.
  double longest = 0;          // Through one trip.
  double waiting = 0;          // The cycles that vector operations wait for operands of their trip, summed.
  std::vector<double> starts;  // By place in the path: when the operands from its own trip are ready.
};

// `path` lists the micro-operations of one trip, in order.
[[nodiscard]] Chains find_chains(const std::vector<MicroOp>& ops, std::span<const int> path, bool repeats);

}  // namespace cyclecast
