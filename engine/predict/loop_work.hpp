// The work of an innermost source loop in the core: its machine loops, and the outer bodies that it hosts.
#pragma once

#include "engine/core/scheduler.hpp"
#include "engine/frontend/unit.hpp"
#include "engine/predict/bound_kernel.hpp"
#include "engine/predict/plan.hpp"

namespace cyclecast {

struct CostSources {
  const std::shared_ptr<const MachineCode>& code;
  const std::vector<LoopMatch>& matches;
  Scheduler& scheduler;
  Timetable& timetable;
  Bytes line;
};

// Fills the work of one call, the steady version, notes and assumptions. Throws Unsupported.
void add_core_work(PlannedLoop& planned, const BoundKernel& bound, const CostSources& sources);

// What the user said of branches and calls, for a loop that no source explains.
[[nodiscard]] CoreOptions plain_core_options(const DataOptions& data);

}  // namespace cyclecast
