// The control-flow graph of one function, and its loops.
#pragma once

#include <vector>

#include "engine/frontend/binary/listing.hpp"

namespace cyclecast {

struct FlowBlock {
  int begin = 0, end = 0;  // In the listing.
  std::vector<int> successors, predecessors;
  int falls_to = -1;
  bool returns = false;
  bool guards_errno = false;
  int loop = 0;  // The innermost that holds it.
};

struct FlowLoop {
  int head = 0;
  int parent = -1;
  int depth = 0;
};

// Blocks are in reverse post-order, so an edge to a block that is not later is a back edge. Block 0 is empty.
// Loop 0 is the function itself, and outer loops come before inner ones. Of a cycle with several entries, the
// first one found is the head.
struct FlowGraph {
  std::vector<FlowBlock> blocks;
  std::vector<FlowLoop> loops;

  [[nodiscard]] bool is_within(int inner, int outer) const;
};

// `repeats` leads the last instruction back to the first. Throws InputError if loops nest too deeply.
[[nodiscard]] FlowGraph flow_graph(const Listing& listing, const NamedRange& function, bool repeats);

}  // namespace cyclecast
