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
  // Parts of their callers that may call an entry, as a time step's driver does. The loops round them count.
  const std::set<const llvm::Function*>& relays;
  llvm::Instruction* depth;  // What cyclecast_enter returned; null in a function that is part of its callers.
};

// Whether there was any call to note, other than for memory.
bool probe_calls(llvm::Function& function, const CallContext& context, CountedLoops& counted, Sites& sites);

// Whether the function itself calls one of these, or what may be one of another file.
[[nodiscard]] bool may_call_entry(const llvm::Function& function,
                                  const std::set<const llvm::Function*>& entries);

// Whether it is the loop of a directive with a static schedule, of which each thread makes one part.
[[nodiscard]] bool is_static_part(const llvm::Loop& loop, const llvm::DominatorTree& dominators);

// Null unless the call opens a parallel region.
[[nodiscard]] llvm::Function* forked_by(const llvm::CallBase& call);

}  // namespace cyclecast::wrapping
