// The instructions that ordinary loops use beside the classes of floating-point arithmetic.
#pragma once

#include <string>
#include <vector>

#include "engine/machine/mnemonic.hpp"

namespace cyclecast {

struct EverydayInstruction {
  std::vector<Mnemonic> names;       // The one that is timed, and those that cost the same on every core.
  std::string independent, chained;  // Loop bodies. There is no chain if its result is in other registers.
};

// For the loops of x86_instructions. Precondition: the CPU has AVX2, and with 512 bits also AVX-512 BW, DQ
// and VL.
[[nodiscard]] std::vector<EverydayInstruction> everyday_x86_instructions(int vector_bits);
[[nodiscard]] std::vector<EverydayInstruction> everyday_aarch64_instructions();

}  // namespace cyclecast
