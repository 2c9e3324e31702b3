// What the files round a source say about compiling it.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

namespace cyclecast {

struct RecordedFlags {
  std::filesystem::path database;
  std::vector<std::string> flags;  // Without inputs, outputs, warnings and the choice of CPU.
};

// The flags that a compile_commands.json records for `source`. With no database given, the nearest one in the
// source's folder, those above it or their build/ folders.
[[nodiscard]] std::optional<RecordedFlags> recorded_flags(const std::filesystem::path& source,
                                                          const std::filesystem::path& database);

// The sources in these folders that define the modules `source` uses, in an order that compiles.
[[nodiscard]] std::vector<std::filesystem::path> module_sources(
    const std::filesystem::path& source, const std::vector<std::filesystem::path>& folders);

}  // namespace cyclecast
