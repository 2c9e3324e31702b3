#pragma once

#include "engine/predict/plan.hpp"

namespace cyclecast {

// Each of `copies` cores runs all of every pass, on arrays of its own.
[[nodiscard]] Plan with_copies(Plan plan, int copies);

}  // namespace cyclecast
