// Machine code for functions that a compiler would otherwise leave only inside their callers.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/frontend/toolchain/compiler.hpp"

namespace cyclecast {

// As Compiler::object, but those of the functions with these symbols that the compiler can keep have code of
// their own, and are called as the ABI says. Writes only into `scratch`. Throws InputError.
[[nodiscard]] std::filesystem::path object_keeping(const std::vector<std::string>& symbols,
                                                   const Compiler& compiler,
                                                   const std::filesystem::path& scratch);

}  // namespace cyclecast
