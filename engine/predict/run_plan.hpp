// The plan of a recorded run: a pass for each phase, and the work that is no loop's.
#pragma once

#include "engine/core/scheduler.hpp"
#include "engine/machine/machine.hpp"
#include "engine/predict/conditions.hpp"
#include "engine/predict/plan.hpp"

namespace cyclecast {

// Precondition: the program has a run. Throws InputError.
[[nodiscard]] Plan plan_run(const std::shared_ptr<const Program>& program, const Machine& machine,
                            const Conditions& conditions, Scheduler& scheduler);

}  // namespace cyclecast
