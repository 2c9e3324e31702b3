// The compile phase for one source file.
#pragma once

#include <memory>
#include <vector>

#include "engine/frontend/matching/matching.hpp"
#include "engine/frontend/toolchain/compiler.hpp"
#include "engine/program/kernel.hpp"
#include "engine/program/machine_code.hpp"
#include "engine/support/files.hpp"

namespace cyclecast {

struct CompiledKernel {
  Kernel kernel;
  std::vector<LoopMatch> matches;  // By source loop; filled for the innermost ones.
  std::vector<int> listed;         // The innermost loops, in source order.
  std::string asked_as;            // The name that the request gave it.
  std::string pointer_symbol;      // If it was kept out of line: the global that points to it.
};

struct Unit {
  ScratchFolder scratch;
  std::optional<Compiler> compiler;
  std::filesystem::path object;  // In `scratch`.
  std::shared_ptr<const MachineCode> code;
  std::vector<CompiledKernel> kernels;
  std::vector<std::string> others;  // All functions with loops.
};

// With no function named, every function with a loop. Throws InputError.
[[nodiscard]] std::shared_ptr<const Unit> compile_unit(const std::filesystem::path& source,
                                                       const std::vector<std::string>& functions,
                                                       const BuildOptions& options, const Target& target,
                                                       bool callable);

}  // namespace cyclecast
