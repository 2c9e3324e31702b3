#pragma once

#include "validation/recording/runs.hpp"

namespace cyclecast::recording {

// The recording's text. The observation is of the last of the runs, and gives the calls and their order.
[[nodiscard]] std::string recording_toml(const Observation& observation, const std::vector<Run>& runs);

}  // namespace cyclecast::recording
