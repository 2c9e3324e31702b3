// Joins what a compiler made of one loop: its vector version, its remainders, and those that it unrolled.
#pragma once

#include <set>

#include "engine/predict/lifting/loop_body.hpp"

namespace cyclecast {

struct JoinedLoop {
  int parent = -1;
  int main = 0;  // The version with the most iterations. These are numbers of SeenLoops.
  std::vector<int> versions;
  std::set<int> straight_blocks;  // Of the skeleton: remainders without a loop.
  LoopBody body;                  // The main version's, as are the flops of an iteration.
  double flops = 0;
  double entries = 0, iterations = 0;
  bool is_innermost = true;
  bool tests_first = false;  // Its head runs once more than its body.
  bool ends_on_data = false, is_uncounted = false;
};

// Outer before inner, in the order of execution.
[[nodiscard]] std::vector<JoinedLoop> joined_loops(const BinaryFunction& function, const MachineCode& code,
                                                   Sightings& seen);

// The SeenLoop in whose trips a frame's block runs; -1 if none.
[[nodiscard]] int loop_of_block(const control::Skeleton& skeleton, const Sightings& seen, int frame,
                                int block);

}  // namespace cyclecast
