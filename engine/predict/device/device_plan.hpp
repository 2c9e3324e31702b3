// Which loops of a call run on a device, and as how many threads: as its offload directives say, or else as a
// port would have it.
#pragma once

#include "engine/predict/call_plan.hpp"
#include "engine/predict/threading.hpp"

namespace cyclecast {

// Gives the plan's loops their device shares, and the plan its transfers.
void add_device_plan(CallPlan& plan, const BoundKernel& bound, const Threading& threading,
                     const CallSetting& setting);

}  // namespace cyclecast
