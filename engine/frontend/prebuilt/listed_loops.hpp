// The rows of a report on a binary, which do not depend on its sizes.
#pragma once

#include <set>

#include "engine/program/binary_function.hpp"
#include "engine/program/machine_code.hpp"

namespace cyclecast {

// Fills the function's lists of loops. `long_copies` are among the skeleton's calls.
void list_loops(BinaryFunction& function, const MachineCode& code, const std::set<int>& long_copies);

}  // namespace cyclecast
