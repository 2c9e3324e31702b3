// Bottlenecks in plain words.
#pragma once

#include <string>

#include "engine/predict/prediction.hpp"

namespace cyclecast {

// "core", "cache", "memory" or "synchronisation". Needs the loop's bottleneck and ECM terms.
[[nodiscard]] std::string bound_of(const LoopPrediction& loop);

// These need the prediction in full detail.
[[nodiscard]] std::string verdict_on(const LoopPrediction& loop, int cores);
[[nodiscard]] std::string verdict_on(const Prediction& prediction);

}  // namespace cyclecast
