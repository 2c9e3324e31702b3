// What the compiler made of a kernel: its machine code's skeleton, and which source loop each part comes
// from.
#pragma once

#include <optional>
#include <vector>

#include "engine/program/control.hpp"

namespace cyclecast {

// In place of a source loop's number.
constexpr int outside_loops = -1, listed_elsewhere = -2;

struct Ownership {
  int loop = outside_loops;
  double share = 1;  // Of the block's instructions.
};

// A statement that a block carries out.
struct Trace {
  int loop = 0, guard = 0;
  int lanes = 1;  // Iterations at once.
};

struct EmittedBlock {
  std::vector<Ownership> owners;
  std::vector<Trace> traces;
  int work = 0;  // Instructions that compute, call or move through data.
  double flops = 0;
  double streamed_bytes = 0, stored_bytes = 0;  // Stored along the loop; and at all, but for spills.
};

// Of a machine loop that data may end.
struct OpenEnd {
  int loop = 0;                    // The source loop whose mean trips say when.
  double tests_per_iteration = 1;  // Below 1 if one test covers a vector.
};

// A call of the machine code that is the Reading of one of Kernel::obtained.
struct EmittedReading {
  int obtained = 0;
  int frame = 0, site = 0;
};

// The lists follow the skeleton's numbers.
struct Emitted {
  control::Skeleton skeleton;
  std::vector<EmittedBlock> blocks;
  std::vector<std::optional<OpenEnd>> open_ends;
  std::vector<int> call_owners;
  std::vector<EmittedReading> readings;
};

}  // namespace cyclecast
