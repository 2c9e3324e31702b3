// Assembly text as machine code.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include "engine/frontend/binary/readers.hpp"
#include "tests/support/sandbox.hpp"

namespace cyclecast {

inline const Target x86_target{Isa::x86_64, "skylake-avx512", "", 512};
inline const Target sve_target{Isa::aarch64, "neoverse-v1", "", 256};

inline MachineCode assembled(const std::string& text, const Target& target = x86_target) {
  return read_assembly(Sandbox().write("loop.s", text), target);
}

// A function that repeats `body`, with a counter of its own.
inline std::string counted(const std::string& body, Isa isa = Isa::x86_64) {
  return "k:\n.Lhead:\n" + body +
         (isa == Isa::x86_64 ? "\ndec %r15\njne .Lhead\nret\n" : "\nsubs x15, x15, #1\nb.ne .Lhead\nret\n");
}

inline std::vector<MemoryOperand> operands_of(const MachineLoop& loop) {
  std::vector<MemoryOperand> operands;
  for (const auto& instruction : loop.instructions) {
    if (instruction.memory) operands.push_back(*instruction.memory);
  }
  return operands;
}

inline double flops_of(const MachineLoop& loop) {
  double flops = 0;
  for (const auto& instruction : loop.instructions) flops += instruction.operations.total();
  return flops;
}

}  // namespace cyclecast
