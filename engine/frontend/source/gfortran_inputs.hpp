// A kernel is read from flang's IR, so its inputs lie where flang's code would look for them.
#pragma once

#include <functional>

#include "engine/program/kernel.hpp"
#include "engine/program/record_layout.hpp"

namespace llvm {
class Function;
}

namespace cyclecast {

// Moves them to where gfortran's code looks: into its own descriptors, and to its offsets in derived types.
// An input with no known place there is dropped. Globals keep flang's symbols.
void move_inputs_for_gfortran(Kernel& kernel, llvm::Function& function,
                              const std::function<const RecordLayouts&()>& layouts);

}  // namespace cyclecast
