// The part of a prediction that is on a device.
#pragma once

#include <ostream>

#include "engine/predict/device/offload_prediction.hpp"
#include "engine/report/layout.hpp"

namespace cyclecast {

// Whether it pays, why, and from which size.
[[nodiscard]] std::string offload_verdict(const OffloadPrediction& offload);
void write_offload(std::ostream& out, const OffloadPrediction& offload, Style style);

}  // namespace cyclecast
