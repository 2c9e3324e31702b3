// The compiler and the flags for one source: from the options, the build's database and the machine.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "engine/frontend/toolchain/database.hpp"
#include "engine/frontend/toolchain/flags.hpp"
#include "engine/machine/target.hpp"
#include "engine/support/diagnostic.hpp"

namespace cyclecast {

class ModuleStore;

struct BuildOptions {
  std::string compiler;  // Empty: the database's, else clang or flang 22.
  std::vector<std::string> flags;
  std::filesystem::path compile_commands;  // Empty: looked for from the source's folder upwards.
  std::vector<std::string> keep;  // C and C++ functions to keep out of line, each behind a global pointer.
  std::optional<toolchain::RecordedCommand> recorded;  // From a recording, in place of a database's.
  std::shared_ptr<ModuleStore> modules;                // To share with other sources; may be null.
};

namespace toolchain {

struct Invocation {
  Language language = Language::c;
  std::string program;
  bool is_gcc = false;
  Flags flags;
  Flags reading_flags;                                // For clang or flang to see the same source.
  std::vector<std::filesystem::path> module_folders;  // Where the sources of Fortran modules may be.
  std::filesystem::path stand_ins;                    // Headers to search after the user's.
  Diagnostics assumptions;
};

// Writes only into `scratch`. Throws InputError.
[[nodiscard]] Invocation invocation_for(const std::filesystem::path& source, const BuildOptions& options,
                                        const Target& target, const std::filesystem::path& scratch);

// Takes out the flags that `program` rejects even for an empty source, and returns them.
Flags remove_rejected(Flags& flags, const std::string& program, Language language,
                      const std::filesystem::path& scratch);

}  // namespace toolchain
}  // namespace cyclecast
