#pragma once

#include <filesystem>

namespace cyclecast {

// The program or shared library that holds this function.
[[nodiscard]] std::filesystem::path running_code();

}  // namespace cyclecast
