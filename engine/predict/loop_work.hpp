// The work of an innermost source loop in the core: the sum over the stretches of machine code that it is
// charged for.
#pragma once

#include "engine/predict/loop_shape.hpp"
#include "engine/predict/stretch_times.hpp"

namespace cyclecast {

struct CostSources {
  const std::shared_ptr<const MachineCode>& code;
  const Execution& execution;
  const StretchTimes& times;
  const std::vector<Cycles>& overlap;  // By stretch, from nest_overlap.
  Scheduler& scheduler;
  Timetable& timetable;
  Bytes line;
};

struct LoopCost {
  CoreWork core;  // Of one call, on one core.
  Diagnostics diagnostics;
};

// Throws Unsupported.
[[nodiscard]] LoopCost cost_of(const BoundKernel& bound, int loop, const LoopShape& shape,
                               const CostSources& sources);

// Of the arrays or streams that a loop stores to, from how much of each one's step its stores cover.
[[nodiscard]] double share_without_gaps(const std::map<int, double>& covered);

}  // namespace cyclecast
