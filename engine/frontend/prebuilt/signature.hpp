// From what a function was found to take, to named sizes and arrays.
#pragma once

#include "engine/frontend/prebuilt/supplies.hpp"
#include "engine/program/binary_function.hpp"

namespace cyclecast {

// Fills the function's signature, arrays and row lengths, and its skeleton's addresses.
void add_signature(BinaryFunction& function, const Supplies& supplies, const ElfFile& file,
                   const Declarations& declarations);

}  // namespace cyclecast
