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
// `pairs_pointers`: two pointers that a loop runs between are a size apart. A recording has its trips
// instead.
[[nodiscard]] Kernel extract_kernel(llvm::Function& function,
                                    const std::function<bool(const llvm::DILocation*)>& listed_elsewhere,
                                    bool pairs_pointers = false);

}  // namespace cyclecast
