// How far a device's times may be off. Only streaming kernels have been measured, so the rest is a judgement.
#pragma once

#include "engine/predict/device/offload_result.hpp"

namespace cyclecast {

// Fills the ranges of the offload and its kernels. `host` is the time without the device.
void add_device_ranges(OffloadPrediction& offload, const Plan& plan, const Accelerator& device,
                       const Uncertainty& host_part, const Uncertainty& host);

}  // namespace cyclecast
