// Runs a loop through the pipeline until the time per trip settles, with the loops inside it. So a short row
// overlaps with the next as far as the core has room, and waits for its sum or for its mispredicted end.
#pragma once

#include <vector>

#include "engine/core/micro_ops.hpp"
#include "engine/core/paths.hpp"

namespace cyclecast {

// Refers to the machine code.
struct TranslatedLoop {
  const MachineLoop& loop;
  int number = 0;         // In the code.
  const PortModel model;  // With LLVM's figures wherever the machine file has none.
  Branching branching;
  std::vector<MicroOp> ops;
  std::vector<std::vector<int>> ops_of_block;
  Cycles load_latency;  // Of its slowest load from L1.
};

struct RunningLoop {
  const TranslatedLoop* code = nullptr;
  double trips = 1;                // The mean for each entry.
  double missed_exits = 0;         // The share of entries whose end is mispredicted.
  std::vector<RunningLoop> inner;  // Those that are left out cost nothing.

  [[nodiscard]] double slots_per_trip() const;  // With the inner loops.
  // How often one trip enters that inner loop.
  [[nodiscard]] double entries_into(const RunningLoop& loop) const;
  std::partial_ordering operator<=>(const RunningLoop& other) const;
  bool operator==(const RunningLoop&) const = default;
};

// Of the outermost loop, which goes on for ever. Trips through a function's body are independent calls.
[[nodiscard]] CyclesPerTrip steady_state(const RunningLoop& nest);

}  // namespace cyclecast
