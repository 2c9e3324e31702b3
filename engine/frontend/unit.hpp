// The compile phase for one source file.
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
  std::shared_ptr<const Unit> unit;
  std::string pointer_symbol;  // If it was kept out of line: the global that points to it.
};

struct CompiledFunction {
  Function function;
  Artefact artefact;
  std::string asked_as;
};

// With no function named, every function with a loop. Throws InputError.
[[nodiscard]] std::vector<CompiledFunction> compile_functions(const std::filesystem::path& source,
                                                              const std::vector<std::string>& functions,
                                                              const BuildOptions& options,
                                                              const Target& target, bool callable);

// The functions with these symbols, in their order, each without the callees that a recording lists apart.
// One without loops gets a loop of one trip, which is charged for its code. Throws InputError.
[[nodiscard]] std::vector<CompiledFunction> compile_own_code(const std::filesystem::path& source,
                                                             const std::vector<std::string>& symbols,
                                                             const BuildOptions& options,
                                                             const Target& target);

}  // namespace cyclecast
