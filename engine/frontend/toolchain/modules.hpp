#pragma once

#include <filesystem>
#include <vector>

namespace cyclecast {

// The Fortran sources in these folders that define the modules `source` uses, in an order that compiles.
[[nodiscard]] std::vector<std::filesystem::path> module_sources(
    const std::filesystem::path& source, const std::vector<std::filesystem::path>& folders);

}  // namespace cyclecast
