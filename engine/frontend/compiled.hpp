// What the compilers make of one source file.
#pragma once

#include <memory>
#include <vector>

#include "engine/frontend/toolchain/compiler.hpp"
#include "engine/program/program.hpp"
#include "engine/support/files.hpp"

namespace cyclecast {

// One run of the compilers on one source file.
struct Unit {
  ScratchFolder scratch;
  std::optional<Compiler> compiler;
  std::filesystem::path object;  // In `scratch`.
};

// Where a function's machine code lies, for those who run it or ask its compiler.
struct Artefact {
  std::shared_ptr<const Unit> unit;  // Null for a function of a recording that was not compiled.
  std::string pointer_symbol;        // If it was kept out of line: the global that points to it.
};

struct CompiledFunction {
  Function function;
  Artefact artefact;
  std::string asked_as;
};

}  // namespace cyclecast
