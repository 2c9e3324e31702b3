// The time of one trip of a machine loop with its data in L1:
//
//   max(busiest port, issue + calls + mispredictions, recurrence) + what the pipeline loses beyond them
//
// The pipeline is LLVM MCA's, run to a steady state where long chains may outrun the scheduler or the window.
// Two independent divides of 9 cy each take 18 cy; one sum carried through an addition of 3 cy takes 3 cy.
// Ignored: decoding, code alignment, how ports are really assigned, and accesses that cross a cache line.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/machine/port_model.hpp"
#include "engine/program/machine_code.hpp"
#include "engine/support/diagnostic.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

struct CoreOptions {
  double branch_probability = 0.5;  // Of falling through a branch that `block_shares` does not settle.
  std::optional<double> misprediction_rate;  // Per data-dependent branch; default: its rarer arm's share.
  // By block, or empty: the share of trips that run it, where the source tells.
  std::vector<std::optional<double>> block_shares;
  std::vector<bool> predictable;  // By block, or empty: its branch follows sizes and counters, not data.
  int through_inner_loop = -1;    // Count only trips that enter this inner loop.
  // Per call, by symbol or source name, on top of the machine file's.
  std::map<std::string, Cycles> call_prices;
  // The code only leads to the loops that matter: no pipeline, and memcpy, memset and OpenMP's runtime cost
  // just a call. Implied for a function's body and for a loop with inner loops.
  bool overhead_only = false;

  bool operator==(const CoreOptions&) const = default;
};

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

// The room that a stretch of code takes while it waits.
struct Occupancy {
  double window = 0, scheduler = 0;

  [[nodiscard]] Occupancy times(double count) const { return {window * count, scheduler * count}; }
  void operator+=(Occupancy more) { *this = {window + more.window, scheduler + more.scheduler}; }
};

struct CoreTime {
  CyclesPerTrip total;            // Everything below together.
  CyclesPerTrip overlapping;      // T_OL: ports, issue, recurrences, window, calls and mispredictions.
  CyclesPerTrip non_overlapping;  // T_nOL: loads and stores.
  CyclesPerTrip issue, recurrence, calls, mispredictions;
  Cycles latency;              // The longest dependency chain through one trip.
  Occupancy occupancy;         // Of a trip.
  double trips_in_flight = 0;  // The most whose chains the core overlaps.
  std::string limiter;         // For a sentence: "the divider", "a chain of dependent additions".
  std::vector<PortPressure> ports;
  std::vector<int> critical_recurrence;  // Instructions, in order along the cycle.
  std::vector<double> block_shares;      // As used.
  std::vector<Arm> arms;                 // Empty without branches.
  Diagnostics diagnostics;
};

// How many stretches of code overlap: one retiring, and what fits behind it.
[[nodiscard]] double stretches_in_flight(Occupancy each, const PortModel& model);

// Inner loops cost nothing here. Throws Unsupported for a call without a price or an instruction without
// scheduling data. May run on several threads at once.
[[nodiscard]] CoreTime core_time(const MachineCode& code, int loop, const PortModel& model,
                                 const CoreOptions& options = {});

}  // namespace cyclecast
