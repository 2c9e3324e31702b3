// How a compiler laid out a file's derived types, from its DWARF.
#pragma once

#include <filesystem>

#include "engine/program/record_layout.hpp"

namespace cyclecast {

// Precondition: read_object accepts the file.
[[nodiscard]] RecordLayouts read_record_layouts(const std::filesystem::path& object);

}  // namespace cyclecast
