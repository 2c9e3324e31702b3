// Reads compile_commands.json.
#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "engine/frontend/toolchain/flags.hpp"

namespace cyclecast::toolchain {

struct RecordedCommand {
  std::filesystem::path database;
  bool named = false;            // By the user, who thereby vouches for it. Else it was found.
  std::filesystem::path folder;  // Where the command runs.
  std::string compiler;          // Without launchers such as ccache.
  Words arguments;               // With response files expanded.
  std::vector<std::filesystem::path> fortran_folders;  // Those of all the build's Fortran sources.
  std::vector<std::filesystem::path> other_sources;    // Of the same build.
};

// The entry for `source`. With no database given, the nearest one in the source's folder, those above it or
// their build/ folders. Throws InputError.
[[nodiscard]] std::optional<RecordedCommand> recorded_command(const std::filesystem::path& source,
                                                              const std::filesystem::path& database);

}  // namespace cyclecast::toolchain
