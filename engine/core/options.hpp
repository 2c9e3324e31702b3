#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/support/units.hpp"

namespace cyclecast {

// Which way the branches of a loop went, where that was counted.
struct BranchWays {
  // Block by block: the share of its runs that go to each successor, and then the share that ends the trip.
  std::vector<double> shares;
  std::vector<int> on_data;  // The blocks whose branch follows data, not sizes and counters.

  bool operator==(const BranchWays&) const = default;
};

// Offset x of one of a loop's streams is offset x + `bytes` of another.
struct StreamDistance {
  int stream = 0, other = 0;
  std::int64_t bytes = 0;

  bool operator==(const StreamDistance&) const = default;
};

struct CoreOptions {
  double branch_probability = 0.5;           // Of falling through a branch, if there are no `ways`.
  std::optional<double> misprediction_rate;  // Per data-dependent branch. Without it ...
  double unpredictable_share = 1;            // ... this share of its rarer arm's runs is mispredicted.
  bool slow_operands = false;                // Instructions whose time depends on data take their longest.
  BranchWays ways;
  // Per call, by symbol or source name, on top of the machine file's.
  std::map<std::string, Cycles> call_prices;
  std::map<std::string, Cycles> overheads;  // By symbol: the cost of a call whose work is counted apart.
  // The code only leads to the loops that matter: no pipeline, and memcpy, memset and OpenMP's runtime cost
  // just a call. Implied for a function's body and for a loop with inner loops.
  bool overhead_only = false;
  std::vector<StreamDistance> distances;  // Of loads from stores, where only the sizes tell.

  bool operator==(const CoreOptions&) const = default;
};

}  // namespace cyclecast
