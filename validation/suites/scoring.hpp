// Sets predictions beside a record of measurements. Nothing is compiled or run here.
#pragma once

#include <span>

#include "engine/predict/prediction.hpp"
#include "engine/predict/ranges.hpp"
#include "validation/suites/record.hpp"

namespace cyclecast {

// `predictions` are by the record's runs.
[[nodiscard]] Validation score_validation(const Record& record, std::span<const Prediction> predictions,
                                          const std::string& machine, std::span<const Ranges> ranges = {});

}  // namespace cyclecast
