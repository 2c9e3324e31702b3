// The assembly of MSVC, NASM, icc, MinGW and Apple's compilers, and as Compiler Explorer shows it.
#pragma once

#include <string>
#include <string_view>

#include "engine/machine/target.hpp"

namespace cyclecast {

// In the spelling of GNU as for ELF, line for line, with nothing but its code and labels.
[[nodiscard]] std::string dialect_as_assembly(std::string_view text, Isa isa);

}  // namespace cyclecast
