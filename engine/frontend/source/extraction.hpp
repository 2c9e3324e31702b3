// Builds a Kernel from one function's IR.
#pragma once

#include <functional>

#include "engine/program/kernel.hpp"

namespace llvm {
class DILocation;
class Function;
}  // namespace llvm

namespace cyclecast {

// Leaves out the loops at locations that `listed_elsewhere` accepts, and those that only wrap them.
[[nodiscard]] Kernel extract_kernel(llvm::Function& function,
                                    const std::function<bool(const llvm::DILocation*)>& listed_elsewhere);

}  // namespace cyclecast
