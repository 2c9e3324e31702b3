#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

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

}  // namespace cyclecast
