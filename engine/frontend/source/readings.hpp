// Where a function gets the values that it neither is passed nor computes: from calls such as atoi, scanf or
// Fortran's read. The user names such a value, and the machine code's call is then taken to deliver it.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include "engine/frontend/source/symbols.hpp"

namespace cyclecast {

// Fills Kernel::obtained. Precondition: its sizes are settled.
void add_obtained(Kernel& kernel, const Symbols& symbols, llvm::Function& function,
                  const llvm::LoopInfo& loops, const Places& places);

// True if the value comes from a call, perhaps as one choice among others.
[[nodiscard]] bool is_read(llvm::Value* value);

// True of a value that only says whether a library call succeeded, as in `int found = scanf(...)`.
[[nodiscard]] bool is_a_status(llvm::Value* value, const llvm::LoopInfo& loops);

// Keeps ScalarEvolution from looking past n in `n = 1024 * atoi(text)`, to a value without a name.
void isolate_scaled_readings(llvm::Function& function);

}  // namespace cyclecast
