// What a nest takes beyond the sum of its stretches, each at its own steady pace. It takes less where one row
// overlaps the next, and more where rows wait for their sums or for their mispredicted ends.
#pragma once

#include <vector>

#include "engine/predict/loop_shape.hpp"
#include "engine/predict/stretch_times.hpp"

namespace cyclecast {

// By stretch, for all its trips. `shapes` is by source loop.
[[nodiscard]] std::vector<Cycles> nest_overlap(const BoundKernel& bound, const Execution& execution,
                                               const std::vector<LoopShape>& shapes,
                                               const StretchTimes& times, Timetable& timetable);

}  // namespace cyclecast
