// A wrapped program carries the command that linked it, so that it can be built again without probes.
#pragma once

#include <filesystem>

#include "validation/wrapping/build_step.hpp"

namespace cyclecast::wrapping {

// Whether this object, library or program has wrapped code.
[[nodiscard]] bool has_probes(const std::filesystem::path& file);

// An object in `scratch` that hands the command to the probes.
[[nodiscard]] std::filesystem::path link_note(const BuildStep& step, const std::filesystem::path& scratch);

}  // namespace cyclecast::wrapping
