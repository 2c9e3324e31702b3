// How the addresses and counters of one function move, from a symbolic run through its blocks.
#pragma once

#include <cstdint>
#include <vector>

#include "engine/frontend/binary/flow_graph.hpp"

namespace cyclecast {

struct FunctionAddresses {
  // By instruction from the function's first, over a trip of the innermost loop that holds it.
  std::vector<std::optional<MemoryOperand>> operands;
  std::vector<std::vector<std::int64_t>> counter_steps;  // By loop.
  std::vector<bool> tests_data;                          // By block.
};

[[nodiscard]] FunctionAddresses follow_addresses(const Listing& listing, const NamedRange& function,
                                                 const FlowGraph& graph);

}  // namespace cyclecast
