// Probes round the calls that a function makes.
#pragma once

#include <set>

#include "validation/wrapping/data_probes.hpp"

namespace llvm {
class DominatorTree;
}

namespace cyclecast::wrapping {

struct CallContext {
  const llvm::DominatorTree& dominators;
  const llvm::LoopInfo& loops;
  const std::set<const llvm::Function*>& entries;
  llvm::Instruction* depth;  // What cyclecast_enter returned; null in a function that is part of its callers.
};

// Whether there was any call to note, other than for memory.
bool probe_calls(llvm::Function& function, const CallContext& context, CountedLoops& counted, Sites& sites);

// Null unless the call opens a parallel region.
[[nodiscard]] llvm::Function* forked_by(const llvm::CallBase& call);

}  // namespace cyclecast::wrapping
