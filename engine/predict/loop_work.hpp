// The work of an innermost source loop in the core: its machine loops, and the outer bodies that it hosts.
#pragma once

#include "engine/core/scheduler.hpp"
#include "engine/predict/bound_kernel.hpp"

namespace cyclecast {

struct CostSources {
  const std::shared_ptr<const MachineCode>& code;
  const std::vector<LoopMatch>& matches;
  Scheduler& scheduler;
  Timetable& timetable;
  Bytes line;
};

struct LoopCost {
  CoreWork core;  // Of one call, on one core.
  Diagnostics diagnostics;
};

// Throws Unsupported.
[[nodiscard]] LoopCost cost_of(const BoundKernel& bound, int loop, const CostSources& sources);

// What the user said of branches and calls, for a loop that no source explains.
[[nodiscard]] CoreOptions plain_core_options(const DataOptions& data);

}  // namespace cyclecast
