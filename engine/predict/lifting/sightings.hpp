// The loops and addresses that the counting of a binary's blocks passes through.
#pragma once

#include <map>
#include <optional>

#include "engine/counting/block_counts.hpp"
#include "engine/predict/bound_kernel.hpp"
#include "engine/predict/lifting/trend.hpp"
#include "engine/program/program.hpp"

namespace cyclecast {

// A machine loop, or a long copy as a loop over words. The latter's numbers follow the skeleton's loops.
struct SeenLoop {
  int frame = 0, parent = -1, depth = 0, order = 0;
  const control::CallSite* copy = nullptr;
  int listed = 0;
  Position position;
  double entries = 0, trips = 0;  // In all.
  Trend lengths;                  // The trips of one entry.
};

struct SeenAccess {
  int loop = -1, order = 0;
  int block = -1;  // The skeleton's; -1 in a copy.
  MemoryOperand operand;
  bool is_packed = false, chained = false;
  int array = -1;
  int known = 0, unknown = 0;  // Sightings of its address.
  Trend offsets;
  // It starts where an earlier loop beside it stopped, as a remainder does.
  std::optional<int> continues;
};

struct Sightings {
  control::BlockCounts counts;
  std::vector<int> guessed;  // As Steering's.
  Diagnostics diagnostics;
  std::vector<Array> arrays;  // The signature's, then the function's own.
  std::map<int, SeenLoop> loops;
  std::vector<SeenAccess> accesses;
  std::map<int, int> loop_round;  // By frame.
  std::map<int, int> teams;       // By frame: that of the parallel region which it belongs to.
  bool too_deep = false;
};

// `bound` is the function's signature.
[[nodiscard]] Sightings sight(const BinaryFunction& function, const MachineCode& code,
                              const BoundKernel& bound, double effort);

}  // namespace cyclecast
