// How a compiler laid out a file's derived types, from its DWARF.
#pragma once

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>

namespace cyclecast {

struct RecordLayout {
  std::int64_t bytes = 0;
  std::map<std::string, std::int64_t> offsets;  // By member.
};

// By the type's name, which several modules may use.
using RecordLayouts = std::multimap<std::string, RecordLayout>;

// Precondition: read_object accepts the file.
[[nodiscard]] RecordLayouts read_record_layouts(const std::filesystem::path& object);

}  // namespace cyclecast
