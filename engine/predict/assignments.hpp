// The array assignments that flang's library carries out. Its code is not at hand, so their cost follows from
// the source's shapes and strides.
#pragma once

#include "engine/predict/execution.hpp"

namespace cyclecast {

// A call of that library which the source does not explain becomes uncounted code.
void add_library_assignments(Execution& execution, const BoundKernel& bound);

}  // namespace cyclecast
