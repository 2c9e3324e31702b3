#include "engine/frontend/source/pointer_ranges.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/IR/Instructions.h>
#include <algorithm>

namespace cyclecast {
namespace {

std::optional<Place> callers_base(const llvm::SCEV* pointer, llvm::ScalarEvolution& evolution,
                                  const Places& places) {
  const auto* base = llvm::dyn_cast<llvm::SCEVUnknown>(evolution.getPointerBase(pointer));
  auto place = base == nullptr ? std::nullopt : places.holding(base->getValue());
  const bool is_given = place && (llvm::isa<llvm::Argument>(place->root) || !place->offsets.empty());
  return is_given && meaning_of(*place).role == Meaning::Role::plain ? place : std::nullopt;
}

// The type that the loop steps its pointer by.
std::int64_t bytes_of_stepped_type(const llvm::Loop& loop, const llvm::SCEV* base,
                                   llvm::ScalarEvolution& evolution, std::int64_t step) {
  for (llvm::BasicBlock* block : loop.blocks()) {
    for (llvm::Instruction& instruction : *block) {
      auto* move = llvm::dyn_cast<llvm::GetElementPtrInst>(&instruction);
      if (move == nullptr || !move->getType()->isPointerTy() ||
          evolution.getPointerBase(evolution.getSCEV(move)) != base)
        continue;
      const auto bytes = std::int64_t(
          move->getDataLayout().getTypeAllocSize(move->getSourceElementType()).getKnownMinValue());
      if (bytes > 1 && step % bytes == 0 && move->getNumIndices() == 1) return bytes;
    }
  }
  return step;
}

}  // namespace

PointerRanges pointer_ranges(const llvm::LoopInfo& loops, llvm::ScalarEvolution& evolution,
                             const Places& places) {
  PointerRanges ranges;
  for (const llvm::Loop* loop : loops.getLoopsInPreorder()) {
    llvm::SmallVector<llvm::BasicBlock*> exits;
    loop->getExitingBlocks(exits);
    for (llvm::BasicBlock* block : exits) {
      const auto* branch = llvm::dyn_cast<llvm::BranchInst>(block->getTerminator());
      const auto* test = branch != nullptr && branch->isConditional()
                             ? llvm::dyn_cast<llvm::ICmpInst>(branch->getCondition())
                             : nullptr;
      for (int side = 0; side < 2 && test != nullptr && test->getOperand(0)->getType()->isPointerTy();
           ++side) {
        const auto* moving = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution.getSCEV(test->getOperand(side)));
        const auto* step = moving == nullptr || moving->getLoop() != loop
                               ? nullptr
                               : llvm::dyn_cast<llvm::SCEVConstant>(moving->getStepRecurrence(evolution));
        if (step == nullptr) continue;
        auto first = callers_base(moving, evolution, places),
             last = callers_base(evolution.getSCEV(test->getOperand(1 - side)), evolution, places);
        if (!first || !last || first == last) continue;
        if (step->getAPInt().isNegative()) std::swap(first, last);
        // Of three pointers into one array, one pair is all that a single size can place.
        if (ranges.contains(*first) ||
            std::ranges::any_of(ranges, [&](const auto& known) { return known.second.first == *last; }))
          continue;
        const std::int64_t bytes = std::abs(step->getAPInt().getSExtValue());
        ranges.try_emplace(*last, *first,
                           bytes_of_stepped_type(*loop, evolution.getPointerBase(moving), evolution, bytes));
      }
    }
  }
  return ranges;
}

}  // namespace cyclecast
