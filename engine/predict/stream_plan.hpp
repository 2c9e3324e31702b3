// Plans a machine loop whose streams are all that is known of its data.
#pragma once

#include "engine/predict/call_plan.hpp"

namespace cyclecast {

[[nodiscard]] CallPlan plan_call(const StreamLoop& stream, const CallSetting& setting);

}  // namespace cyclecast
