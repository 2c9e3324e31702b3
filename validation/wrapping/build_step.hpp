// One command of the user's build, taken apart.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/frontend/toolchain/flags.hpp"

namespace cyclecast::wrapping {

struct StepSource {
  std::size_t place = 0;  // Among the step's flags.
  std::filesystem::path file;
  Language language = Language::c;
};

struct BuildStep {
  enum class Kind {
    other,  // It makes no code, or is a build system's test of the compiler.
    compile,
    link  // It may compile too.
  };

  Kind kind = Kind::other;
  std::string compiler;
  toolchain::Flags flags;  // All its words.
  std::vector<StepSource> sources;

  [[nodiscard]] bool has(const char* pattern) const;
  [[nodiscard]] bool uses_openmp() const;
  [[nodiscard]] std::filesystem::path object_of(const StepSource& source) const;
  // Those that shape the code: no inputs, outputs, warnings or libraries. Paths become absolute.
  [[nodiscard]] toolchain::Flags code_flags() const;
};

// The first word is the compiler.
[[nodiscard]] BuildStep build_step_of(const toolchain::Words& command);

[[nodiscard]] toolchain::Flags with_absolute_paths(toolchain::Flags flags);

}  // namespace cyclecast::wrapping
