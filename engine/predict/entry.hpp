// A call's arguments and globals as its machine code finds them.
#pragma once

#include "engine/counting/block_counts.hpp"
#include "engine/predict/bound_kernel.hpp"
#include "engine/program/emitted.hpp"

namespace cyclecast {

struct EntrySetting {
  const std::vector<int>& arrays;  // By the kernel's array. Those with one number are the same memory.
  const std::vector<EmittedReading>& readings;
  int team = 1;
  double effort = 1;
  bool long_rows = true;  // Rows that data ends have their mean length rounded up, or else down.
};

[[nodiscard]] control::Entry entry_of(const BoundKernel& bound, const control::Skeleton& skeleton,
                                      const EntrySetting& setting);

}  // namespace cyclecast
