// Counts the operations that a function executes: a measure of its work that needs no model.
#pragma once

#include <vector>

namespace llvm {
class Function;
}

namespace cyclecast::wrapping {

// For unoptimised IR without probes. `entries` report their own operations even if they have no loop.
void count_operations(const std::vector<llvm::Function*>& functions,
                      const std::vector<llvm::Function*>& entries);

}  // namespace cyclecast::wrapping
