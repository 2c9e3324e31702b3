#include "engine/frontend/source/loop_extent.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/DebugInfoMetadata.h>

#include <limits>

#include "engine/frontend/source/fortran_runtime.hpp"
#include "engine/frontend/source/ir.hpp"
#include "engine/program/array_descriptor.hpp"

namespace cyclecast {
namespace {

SourceLoop starting_at(const llvm::DILocation* start) {
  if (start == nullptr) return {};
  SourceLoop loop{user_position(start), position_of(start), position_of(start),
                  chain_of(start->getInlinedAt())};
  loop.function_line = static_cast<int>(start->getScope()->getSubprogram()->getLine());
  loop.first.column = 0;
  loop.last.column = std::numeric_limits<int>::max();
  return loop;
}

}  // namespace

const llvm::DILocation* loop_location(const llvm::Loop& loop) {
  // Without clang's metadata, the preheader that LLVM would ask may belong to the statement before.
  if (loop.getLoopID() != nullptr && loop.getLocRange().getStart() != loop.getLocRange().getEnd())
    return loop.getStartLoc().get();
  for (const auto* block : {loop.getHeader(), loop.getLoopLatch()}) {
    const llvm::DILocation* location =
        block == nullptr ? nullptr : block->getTerminator()->getDebugLoc().get();
    if (location != nullptr && location->getLine() != 0) return location;
  }
  return loop.getStartLoc().get();
}

SourceLoop located(const llvm::Loop& loop) {
  const llvm::DILocation* start = loop_location(loop);
  SourceLoop result = starting_at(start);
  if (stands_for_assignment(*loop.getHeader()->getTerminator())) result.library_call = flang_assignment;
  if (const auto range = loop.getLocRange();
      range.getStart() != range.getEnd() && range.getStart().get() == start) {
    result.first = position_of(start);
    result.last = position_of(range.getEnd().get());
    return result;
  }
  for (const auto* block : loop.blocks()) {
    for (const auto& instruction : *block) {
      const llvm::DILocation* location = instruction.getDebugLoc().get();
      while (start != nullptr && location != nullptr && location->getInlinedAt() != start->getInlinedAt())
        location = location->getInlinedAt();
      const Position position = position_of(location);
      if (position.file == result.last.file) result.last.line = std::max(result.last.line, position.line);
    }
  }
  return result;
}

SourceLoop located(const llvm::Instruction& call) { return starting_at(call.getDebugLoc().get()); }

}  // namespace cyclecast
