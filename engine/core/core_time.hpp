// The time of one trip of a machine loop with its data in L1:
//
//   max(busiest port, issue + calls + mispredictions, recurrence) + what the pipeline loses beyond them
//
// The pipeline runs to a steady state where long chains may outrun the scheduler or the window.
// Two independent divides of 9 cy each take 18 cy; one sum carried through an addition of 3 cy takes 3 cy.
// Ignored: decoding, code alignment, how ports are really assigned, and accesses that cross a cache line.
#pragma once

#include <string>
#include <vector>

#include <memory>
#include "engine/core/occupancy.hpp"
#include "engine/core/options.hpp"
#include "engine/program/machine_code.hpp"
#include "engine/support/diagnostic.hpp"

namespace cyclecast {

struct PortPressure {
  std::string port;
  CyclesPerTrip busy;
  std::vector<double> by_instruction;
};

struct Arm {
  std::vector<int> blocks;
  double share = 0;
  CyclesPerTrip total;  // If every trip took this path, and so none were mispredicted.
};

struct TranslatedLoop;

struct CoreTime {
  CyclesPerTrip total;            // Everything below together.
  CyclesPerTrip steady;           // Without mispredictions.
  CyclesPerTrip overlapping;      // T_OL: ports, issue, recurrences, window, calls and mispredictions.
  CyclesPerTrip non_overlapping;  // T_nOL: loads and stores.
  CyclesPerTrip issue, recurrence, calls, mispredictions;
  Cycles latency;              // The longest dependency chain through one trip.
  Occupancy occupancy;         // Of a trip.
  double trips_in_flight = 0;  // The most whose chains the core overlaps.
  bool has_one_limit = false;  // A chain or the divider sets the pace, and nothing else comes close.
  std::string limiter;         // For a sentence: "the divider", "a chain of dependent additions".
  std::vector<PortPressure> ports;
  std::vector<int> critical_recurrence;  // Instructions, in order along the cycle.
  std::vector<double> block_shares;      // As used.
  std::vector<Arm> arms;                 // Empty without branches.
  Diagnostics diagnostics;
  std::shared_ptr<const TranslatedLoop> translated;  // To run it as a part of a nest.
};

// Inner loops cost nothing here. Throws Unsupported for a call without a price or an instruction without
// scheduling data. May run on several threads at once.
[[nodiscard]] CoreTime core_time(const MachineCode& code, int loop, const PortModel& model,
                                 const CoreOptions& options = {});

}  // namespace cyclecast
