// Plans a call to loops whose bounds and addresses are known.
#pragma once

#include "engine/predict/call_plan.hpp"

namespace cyclecast {

[[nodiscard]] CallPlan plan_call(const NestedLoops& nests, const CallSetting& setting);

}  // namespace cyclecast
