// Where flang evaluates an array expression into a temporary and copies that, gfortran often stores straight
// into the target: it reverses the loop, or knows that the two sides are apart.
#pragma once

#include <functional>
#include <vector>

#include "engine/support/position.hpp"

namespace llvm {
class Module;
}

namespace cyclecast {

// Keeps the temporaries of the statements that hold one of these places, which are asked for only if needed.
void drop_temporaries(llvm::Module& module, const std::function<const std::vector<Position>&()>& kept);

}  // namespace cyclecast
