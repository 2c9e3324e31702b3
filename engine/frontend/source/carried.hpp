// The variables through which one iteration of a loop needs another.
#pragma once

#include "engine/frontend/source/translator.hpp"

namespace cyclecast {

// Sets `carried_variable` and `reduces`. Counters, and pointers that advance evenly, are neither.
void find_carried_variables(const llvm::Loop& loop, Translator& translator, llvm::ScalarEvolution& evolution,
                            SourceLoop& result);

// The same for the variables that the function keeps in memory, such as a Fortran argument.
void find_carried_places(const llvm::Loop& loop, const Places& places, const llvm::DominatorTree& dominators,
                         SourceLoop& result);

// Whether it is a store of what was loaded from the same address, updated as by a reduction.
[[nodiscard]] bool is_accumulating_store(const llvm::Instruction& instruction, const llvm::Loop* loop);

}  // namespace cyclecast
