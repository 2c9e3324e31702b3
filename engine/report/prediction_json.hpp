// For reports that hold a prediction's JSON within their own.
#pragma once

#include "engine/predict/explanation.hpp"
#include "engine/report/json.hpp"

namespace cyclecast {

[[nodiscard]] Json prediction_json(const Explanation& explanation, const Vocabulary& words);

[[nodiscard]] Json offload_json(const OffloadPrediction& offload);

}  // namespace cyclecast
