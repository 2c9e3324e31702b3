// Compiles a source to an object with probes. Whatever the user's compiler is, clang or flang does this.
#pragma once

#include <filesystem>

#include "validation/wrapping/build_step.hpp"

namespace cyclecast::wrapping {

// The object lies in `scratch`, an empty folder. Throws InputError if clang or flang refuses the source.
[[nodiscard]] std::filesystem::path probed_object(const BuildStep& step, const StepSource& source,
                                                  const std::filesystem::path& scratch);

}  // namespace cyclecast::wrapping
