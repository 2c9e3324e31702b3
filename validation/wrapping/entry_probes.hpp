// Probes that open and close a recorded call, and read its sizes and arrays.
#pragma once

#include <map>

#include "validation/wrapping/paths.hpp"
#include "validation/wrapping/sites.hpp"
#include "validation/wrapping/survey.hpp"

namespace llvm {
class LoopInfo;
}

namespace cyclecast::wrapping {

// Local variables that hold sizes or arrays, with the numbers that paths know them by.
using WatchedVariables = std::vector<std::pair<llvm::AllocaInst*, int>>;

// Returns the call's depth. Adds the variables that it needs to `watched`.
llvm::Instruction* probe_entry(llvm::Function& function, const Entry& entry, std::vector<Wanted> wanted,
                               WatchedVariables& watched, Sites& sites);
void probe_exits(llvm::Function& function, llvm::Instruction* depth);

// What a function reads or computes is looked at before each of its outermost loops, and at its end.
void probe_variables(llvm::Function& function, const llvm::LoopInfo& loops, const WatchedVariables& watched);
// A callee may set what the front end takes for an input, as when main has another file read the options.
void probe_inputs_again(llvm::Function& function, const llvm::LoopInfo& loops);

}  // namespace cyclecast::wrapping
