// What to change, what it would gain, and when to stop.
#pragma once

#include "engine/advice/limits.hpp"

namespace cyclecast {

struct Advice {
  Explanation explanation;  // On one core.
  int team = 1;             // Cores.
  ByTeam<Seconds> seconds;  // Of the loops that are modelled.
  std::string verdict;

  std::vector<Change> changes;      // The largest gain first.
  std::vector<Proposal> obstacles;  // Changes that would gain, but that a dependence forbids.
  std::vector<Headroom> headroom;   // By kernel.
  std::vector<Upgrade> upgrades;    // The largest gain first.
  Balance balance;
  std::optional<DataFlow> data_flow;  // Of a workload.
  Diagnostics diagnostics;            // The assumptions of the advice itself.
};

// Throws InputError.
[[nodiscard]] Advice advise(const Build& build, const Machine& machine, const Conditions& conditions);

}  // namespace cyclecast
