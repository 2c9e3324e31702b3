// The output of a filter is written densely, however few iterations write it.
#pragma once

#include "engine/predict/bound_kernel.hpp"

namespace cyclecast {

// `always` is the access, of that loop, if its index moved on in every iteration.
[[nodiscard]] Access packed(Access always, const SourceAccess& source, const BoundKernel& bound, int loop,
                            Bytes line);

}  // namespace cyclecast
