// Changes that make a program faster on its machine's accelerator.
#pragma once

#include "engine/advice/change.hpp"
#include "engine/predict/explanation.hpp"

namespace cyclecast {

// The worthwhile ones, with their gains but without ranges.
[[nodiscard]] std::vector<Change> device_changes(const Explanation& explanation);

}  // namespace cyclecast
