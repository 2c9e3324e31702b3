// The extension of its instruction set that an instruction needs.
#pragma once

#include <string_view>

#include "engine/frontend/binary/listing.hpp"

namespace cyclecast {

// As LLVM names the feature; empty if every CPU has it, or if it is none that compilers use in loops.
// Precondition: it is decoded.
[[nodiscard]] std::string_view extension_for(const Decoded& instruction, Isa isa);

}  // namespace cyclecast
