// What the offload directives of one call copy.
#pragma once

#include "engine/predict/call_plan.hpp"
#include "engine/predict/device/regions.hpp"

namespace cyclecast {

// Fills the plan's transfers and resident arrays.
void add_copies(CallPlan& plan, const BoundKernel& bound, const std::vector<OffloadRegion>& regions,
                const CallSetting& setting);

}  // namespace cyclecast
