// Bottlenecks in plain words.
#pragma once

#include <string>

#include "engine/predict/explanation.hpp"

namespace cyclecast {

// Precondition: the loop is modelled.
[[nodiscard]] std::string verdict_on(const Explanation& explanation, std::size_t loop);
// Where the time goes; empty without a total.
[[nodiscard]] std::string verdict_on(const Prediction& prediction);

}  // namespace cyclecast
