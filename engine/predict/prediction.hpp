// The evaluate phase: from a plan to times, for one team. Each part comes whole from one function.
#pragma once

#include "engine/predict/results.hpp"

namespace cyclecast {

// Throws InputError for a team that the machine cannot have.
[[nodiscard]] Prediction evaluate(const Plan& plan, const Machine& machine, const Conditions& conditions);
[[nodiscard]] Prediction evaluate(const PlanTraffic& traffic);

}  // namespace cyclecast
