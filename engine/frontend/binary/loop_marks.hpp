// What a machine loop's instructions alone say of its iterations.
#pragma once

#include "engine/program/machine_code.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

[[nodiscard]] int element_bytes_of(const MachineLoop& loop);

// Of the stream that moves the most.
[[nodiscard]] IterationsPerTrip elements_per_trip(const MachineLoop& loop, int element_bytes);

// What the versions of one source loop have in common.
struct VersionMark {
  int parent = -1;
  double flops = 0, stored_bytes = 0;  // Per iteration.

  bool operator==(const VersionMark&) const = default;
};

[[nodiscard]] VersionMark mark_of(const MachineLoop& loop, IterationsPerTrip per_trip);

}  // namespace cyclecast
