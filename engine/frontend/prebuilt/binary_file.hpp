// Executables, shared libraries, archives and objects as inputs.
#pragma once

#include <filesystem>

#include "engine/machine/target.hpp"
#include "engine/program/program.hpp"

namespace cyclecast {

// By its first bytes. True also for formats that read_binary refuses.
[[nodiscard]] bool is_binary(const std::filesystem::path& file);

// With no name: the only function that has loops, if `may_guess`. Throws InputError.
[[nodiscard]] Function read_binary(const std::filesystem::path& file, const std::string& name, bool may_guess,
                                   const Target& target);

}  // namespace cyclecast
