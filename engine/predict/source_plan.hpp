// Plans the calls of a workload or a source file.
#pragma once

#include "engine/core/scheduler.hpp"
#include "engine/predict/study.hpp"

namespace cyclecast {

[[nodiscard]] Plan plan_calls(const Study& study, const Machine& machine, const Conditions& conditions,
                              Scheduler& scheduler);

}  // namespace cyclecast
