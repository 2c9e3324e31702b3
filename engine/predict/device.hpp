// A workload on the machine's accelerator, beside the host.
#pragma once

#include "engine/predict/size_limits.hpp"

namespace cyclecast {

// Does nothing unless the machine has an accelerator and the prediction, in full detail, has a total.
void add_offload(Prediction& prediction, const Plan& plan, const Machine& machine, const Conditions& conditions,
                 const Replan& replan);

}  // namespace cyclecast
