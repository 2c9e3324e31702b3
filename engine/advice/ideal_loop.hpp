// The in-core time of a loop that no compiler has made yet: its operations are written out as independent
// instructions and timed on the machine's port model.
#pragma once

#include "engine/machine/machine.hpp"
#include "engine/predict/plan.hpp"

namespace cyclecast {

// Per iteration.
struct OperationMix {
  double loads = 0, stores = 0;
  double adds = 0, multiplies = 0, fused = 0, divides = 0, roots = 0;
  double others = 0;  // Comparisons, selections, shuffles and integer work.
};

struct Lanes {
  int element_bytes = 8, vector_bytes = 8;

  [[nodiscard]] int count() const { return vector_bytes / element_bytes; }
};

struct InCoreTime {
  CyclesPerIteration overlapping, non_overlapping;

  [[nodiscard]] CyclesPerIteration total() const { return std::max(overlapping, non_overlapping); }
};

// Of its steady version; `every_arm` counts both sides of each branch, as vector code runs them.
[[nodiscard]] OperationMix mix_of(const CoreWork& loop, bool every_arm = false);
[[nodiscard]] bool calls_functions(const CoreWork& loop);
[[nodiscard]] bool is_vectorised(const CoreWork& loop);
[[nodiscard]] Lanes lanes_of(const CoreWork& loop);
// Those that a compiler would choose.
[[nodiscard]] Lanes vector_lanes(const Machine& machine, int element_bytes);

[[nodiscard]] InCoreTime ideal_time(const OperationMix& mix, Lanes lanes, const Machine& machine);

// Gives a loop the in-core time and the accesses of that mix in vector code.
void vectorise(LoopWork& work, const OperationMix& mix, const Machine& machine);
// Scales a loop's in-core times as the ideal one changes, so that it keeps the overheads of the real code.
void scale_core_time(LoopWork& work, InCoreTime from, InCoreTime to);

}  // namespace cyclecast
