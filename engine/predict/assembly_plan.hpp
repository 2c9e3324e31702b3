// Plans the loops of an assembly file, whose streams are all that is known of its data.
#pragma once

#include "engine/core/scheduler.hpp"
#include "engine/predict/study.hpp"

namespace cyclecast {

// The marked loops, else the innermost ones, of the function or label asked for. Throws InputError.
[[nodiscard]] std::vector<int> chosen_loops(const MachineCode& code, const Request& request);

[[nodiscard]] Plan plan_assembly(const Study& study, const Machine& machine, const Conditions& conditions,
                                 Scheduler& scheduler);

}  // namespace cyclecast
