// Finds a run's time loops, and sorts its calls into phases by them.
#pragma once

#include <filesystem>

#include "validation/recording/observation.hpp"

namespace cyclecast::recording {

// From the traces in a folder. Throws InputError, which names `program`.
[[nodiscard]] Observation observation_in(const std::filesystem::path& folder, const std::string& program);

}  // namespace cyclecast::recording
