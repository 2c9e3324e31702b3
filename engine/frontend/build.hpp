// The compile phase: from a file to its Program.
#pragma once

#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "engine/frontend/toolchain/compiler.hpp"
#include "engine/program/program.hpp"
#include "engine/support/files.hpp"

namespace cyclecast {

struct Request {
  std::filesystem::path input;
  std::string function;  // Empty: every function with a loop.
  BuildOptions build;
  bool callable = false;  // Keep static functions out of line, so that they can be run.
};

// One run of the compilers on one source file.
struct Unit {
  ScratchFolder scratch;
  std::optional<Compiler> compiler;
  std::filesystem::path object;  // In `scratch`.
};

// Where a function's machine code lies, for those who run it or ask its compiler.
struct Artefact {
  std::shared_ptr<const Unit> unit;
  std::string pointer_symbol;  // If it was kept out of line: the global that points to it.
};

struct Build {
  Request request;
  Target target;
  std::shared_ptr<const Program> program;
  std::vector<Artefact> artefacts;  // By function; empty if nothing was compiled.
  std::filesystem::path setup;      // Code that fills the arrays for measuring; may be empty.
};

// Both throw InputError.
[[nodiscard]] Build build_program(const Request& request, const Target& target);
// The same, but a function that the compiler specialised for its only caller is compiled again for any size, if
// `sizes` overrides one.
[[nodiscard]] Build build_program(const Request& request, const Target& target, const GivenSizes& sizes);

[[nodiscard]] bool is_specialised_against(const Build& build, const GivenSizes& sizes);

}  // namespace cyclecast
