// Where in the source a loop of the IR stands.
#pragma once

#include "engine/program/kernel.hpp"

namespace llvm {
class DILocation;
class Instruction;
class Loop;
}  // namespace llvm

namespace cyclecast {

[[nodiscard]] const llvm::DILocation* loop_location(const llvm::Loop& loop);  // May be null.

// A SourceLoop with nothing but its position, extent and context.
[[nodiscard]] SourceLoop located(const llvm::Loop& loop);
[[nodiscard]] SourceLoop located(const llvm::Instruction& call);

}  // namespace cyclecast
