// Machine code from a file. Both readers throw InputError, and may run on several threads at once.
#pragma once

#include <filesystem>

#include "engine/machine/target.hpp"
#include "engine/program/machine_code.hpp"

namespace cyclecast {

[[nodiscard]] MachineCode read_object(const std::filesystem::path& file, const Target& target);
[[nodiscard]] MachineCode read_assembly(const std::filesystem::path& file, const Target& target);

}  // namespace cyclecast
