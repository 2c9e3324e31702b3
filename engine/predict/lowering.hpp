// Turns a call into the loops and accesses that the cache models see.
#pragma once

#include "engine/predict/loop_shape.hpp"
#include "engine/predict/size_binder.hpp"
#include "engine/predict/threading.hpp"

namespace cyclecast {

struct LoweringInput {
  const std::vector<LoopShape>& shapes;         // By source loop.
  const std::vector<int>& accounts;             // By source loop.
  const std::vector<int>& arrays;               // By the kernel's array: its number in the pass.
  const std::vector<std::string>& array_names;  // The pass's.
  const Threading& threading;
  std::int64_t repeats = 1;
  Bytes line;
};

// Adds to the loops' diagnostics, and marks those whose emitted order cannot be followed as unknown.
[[nodiscard]] std::vector<Statement> lower(BoundKernel& bound, const LoweringInput& input,
                                           SizeBinder& binder);

}  // namespace cyclecast
