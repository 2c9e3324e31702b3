// The translator's view of branches and loop exits.
#include <llvm/IR/Constants.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/Instructions.h>

#include <algorithm>

#include "engine/frontend/source/flatten.hpp"
#include "engine/frontend/source/translator.hpp"
#include "engine/program/polynomial.hpp"

namespace cyclecast {
namespace {

// The first value of the counter at which the condition fails. `rest` is set if part of it cannot be solved.
std::optional<Expression> first_failure(const Expression& holds, const Expression& counter, bool& rest) {
  using Kind = Expression::Kind;
  const auto parts = holds.operands();
  if (holds.kind() == Kind::minimum) {
    const auto left = first_failure(parts[0], counter, rest), right = first_failure(parts[1], counter, rest);
    return left && right ? minimum(*left, *right) : left ? left : right;
  }
  const bool differs =
      holds.kind() == Kind::equal && parts[0].kind() == Kind::equal && parts[1].constant() == 0;
  if (holds.kind() == Kind::less || differs) {
    const auto sides = differs ? parts[0].operands() : parts;
    const auto room = linear_in(sides[1] - sides[0], counter);
    if (room && !depends_on_data(room->rest) && !depends_on_data(room->slope) &&
        room->slope.constant() != 0) {
      const Expression step = normalised(room->slope * -1);
      const bool closes = step.constant().value_or(1) > 0;
      if (differs) return maximum(0, normalised(closes ? room->rest / step : room->rest * -1 / room->slope));
      if (closes) return maximum(0, normalised((room->rest + step - 1) / step));
    }
  }
  rest = true;
  return std::nullopt;
}

// How far a counter that goes up by one is from its bound, whatever that depends on.
std::optional<Expression> room_of(const Expression& holds, const Expression& counter) {
  const auto parts = holds.operands();
  const bool differs = holds.kind() == Expression::Kind::equal && parts[0].kind() == Expression::Kind::equal;
  if (holds.kind() != Expression::Kind::less && !differs) return std::nullopt;
  const auto sides = differs ? parts[0].operands() : parts;
  const auto room = linear_in(sides[1] - sides[0], counter);
  const std::int64_t slope = room ? room->slope.constant().value_or(0) : 0;
  if (slope != -1 && !(differs && slope == 1)) return std::nullopt;
  return normalised(room->rest * -slope);
}

bool does_work(const llvm::BasicBlock& block) {
  return llvm::any_of(block, [](const llvm::Instruction& instruction) {
    return llvm::isa<llvm::StoreInst>(instruction) ||
           (instruction.getType()->isFPOrFPVectorTy() &&
            !llvm::isa<llvm::PHINode, llvm::LoadInst>(instruction));
  });
}

}  // namespace

LoopCount Translator::count(const llvm::Loop* loop) {
  if (const auto known = memory_.counts.find(loop); known != memory_.counts.end()) return known->second;
  LoopCount result;
  llvm::SmallVector<llvm::Loop::Edge> exits;
  loop->getExitEdges(exits);
  for (const auto& [from, to] : exits) {
    const auto* test = llvm::dyn_cast<llvm::BranchInst>(from->getTerminator());
    std::optional<Expression> limit;
    if (test != nullptr && loops_.getLoopFor(from) == loop && loop->getLoopLatch() != nullptr) {
      const Expression condition = value(test->getCondition(), loop);
      const Expression stays = normalised(test->getSuccessor(0) == to ? negated(condition) : condition);
      if (stays.constant() == 1) continue;
      if (dominators_.dominates(from, loop->getLoopLatch()))
        limit = first_failure(stays, counter(loop), result.exits_early);
      if (const auto room = limit ? std::nullopt : room_of(stays, counter(loop));
          room && changes_in(*room, loop) != loop)
        result.row_length = *room + (from == loop->getLoopLatch() ? 1 : 0);
    }
    result.exits_early |= !limit;
    if (result.exit == nullptr || (limit && !result.back_edges)) result.exit = to;
    if (!limit) continue;
    result.back_edges = result.back_edges ? minimum(*result.back_edges, *limit) : *limit;
    result.tests_last |= from == loop->getLoopLatch() || llvm::any_of(loop->blocks(), [&](const auto* block) {
                           return dominators_.dominates(block, from) &&
                                  (loops_.getLoopFor(block) != loop || does_work(*block));
                         });
  }
  return memory_.counts[loop] = result;
}

std::vector<llvm::BasicBlock*> Translator::next(llvm::BasicBlock* block, const llvm::Loop* within) {
  std::vector<llvm::BasicBlock*> targets(llvm::succ_begin(block), llvm::succ_end(block));
  if (const llvm::Loop* inner = loops_.getLoopFor(block); inner != within) targets = {count(inner).exit};
  std::erase_if(targets, [&](const llvm::BasicBlock* target) {
    return target == nullptr ||
           (within != nullptr && (target == within->getHeader() || !within->contains(target)));
  });
  return targets;
}

bool Translator::always_reaches(llvm::BasicBlock* from, llvm::BasicBlock* block) {
  const llvm::Loop* within = loops_.getLoopFor(from);
  llvm::SmallPtrSet<llvm::BasicBlock*, 16> seen{block};
  for (std::vector pending{from}; !pending.empty();) {
    llvm::BasicBlock* current = pending.back();
    pending.pop_back();
    if (!seen.insert(current).second) continue;
    const auto targets = next(current, within);
    if (targets.empty()) return false;
    pending.insert(pending.end(), targets.begin(), targets.end());
  }
  return true;
}

Expression Translator::data_branch(llvm::Instruction* terminator, unsigned successor) {
  if (!llvm::is_contained(branches_, terminator)) branches_.push_back(terminator);
  const Expression holds =
      leaf(Leaf::branch, static_cast<int>(llvm::find(branches_, terminator) - branches_.begin()));
  return successor == holding_successor(*terminator) ? holds : is_equal(holds, 0);
}

// 1 if control that is in `from` goes on to `to`. Leaving the loop is not a choice: counts deal with that.
Expression Translator::edge(llvm::BasicBlock* from, llvm::BasicBlock* to) {
  const llvm::Loop* loop = loops_.getLoopFor(from);
  const auto targets = next(from, loop);
  if (std::ranges::count(targets, to) == std::ssize(targets)) return 1;
  llvm::Instruction* terminator = from->getTerminator();
  const Expression tested = value(terminator->getOperand(0), loop);
  auto* cases = llvm::dyn_cast<llvm::SwitchInst>(terminator);
  if (cases == nullptr) {
    const unsigned successor = terminator->getSuccessor(0) == to ? 0 : 1;
    if (depends_on_data(tested)) return data_branch(terminator, successor);
    return normalised(successor == 0 ? tested : negated(tested));
  }
  // A switch on data is a chain of tests, each named after the first instruction of its case.
  Expression taken, none_so_far = 1;
  for (const auto& option : cases->cases()) {
    llvm::BasicBlock* target = option.getCaseSuccessor();
    const Expression matches = depends_on_data(tested)
                                   ? data_branch(&*target->getFirstNonPHIIt(), 0)
                                   : is_equal(tested, option.getCaseValue()->getSExtValue());
    if (target == to) taken = taken + none_so_far * matches;
    none_so_far = none_so_far * is_equal(matches, 0);
  }
  return cases->getDefaultDest() == to ? taken + none_so_far : taken;
}

// 1 if control comes from `top` through `from` to `block`.
Expression Translator::arrival(llvm::BasicBlock* top, llvm::BasicBlock* from, llvm::BasicBlock* block) {
  const llvm::Loop* within = loops_.getLoopFor(top);
  const llvm::Loop* left = loops_.getLoopFor(from);
  if (left == within) return reach_from(top, from) * edge(from, block);
  const bool ran_to_its_end = left != nullptr && left->getParentLoop() == within && count(left).exit == block;
  return ran_to_its_end && left->getLoopPreheader() != nullptr ? reach_from(top, left->getLoopPreheader())
                                                               : 0;
}

// Precondition: `top` dominates `block`, and both belong to the same loop.
Expression Translator::reach_from(llvm::BasicBlock* top, llvm::BasicBlock* block) {
  if (block == top) return 1;
  // The zero stands in while the block is being looked at, which ends the cycles that goto can make.
  const auto [known, added] = memory_.reaches.try_emplace({top, block}, 0);
  if (!added) return known->second;
  const llvm::Loop* within = loops_.getLoopFor(top);
  auto* above = dominators_.getNode(block)->getIDom();
  while (above->getBlock() != top && loops_.getLoopFor(above->getBlock()) != within) above = above->getIDom();
  Expression sum;
  if (always_reaches(above->getBlock(), block)) {
    sum = reach_from(top, above->getBlock());
  } else {
    llvm::SmallPtrSet<const void*, 4> seen;
    for (auto* from : llvm::predecessors(block)) {
      const llvm::Loop* left = loops_.getLoopFor(from);
      if (seen.insert(left == within ? static_cast<const void*>(from) : left).second)
        sum = sum + arrival(top, from, block);
    }
  }
  return memory_.reaches[{top, block}] = sum;
}

Expression Translator::reach(llvm::BasicBlock* block) {
  const llvm::Loop* loop = loops_.getLoopFor(block);
  return reach_from(loop != nullptr ? loop->getHeader() : &block->getParent()->getEntryBlock(), block);
}

Expression Translator::merged(llvm::PHINode& phi) {
  const llvm::Loop* loop = loops_.getLoopFor(phi.getParent());
  Expression result = value(phi.getIncomingValue(0), loop);
  if (phi.getNumIncomingValues() == 1) return result;
  auto* above = dominators_.getNode(phi.getParent())->getIDom();
  while (above != nullptr && loops_.getLoopFor(above->getBlock()) != loop) above = above->getIDom();
  if (above == nullptr ||
      llvm::any_of(phi.blocks(), [&](auto* from) { return loops_.getLoopFor(from) != loop; })) {
    return unknown(&phi);
  }
  for (unsigned i = 1; i < phi.getNumIncomingValues(); ++i) {
    const Expression when = arrival(above->getBlock(), phi.getIncomingBlock(i), phi.getParent());
    const Expression then = value(phi.getIncomingValue(i), loop);
    // Two places in one array, as a vector's end may be, share a start that then cancels in its length.
    if (const Expression gap = phi.getType()->isPointerTy() ? normalised(then - result) : then;
        has_leaf(then, Leaf::array) && !depends_on_data(gap) && !depends_on_data(when)) {
      result = result + select(when, gap, 0);
      continue;
    }
    // a && b, in the form that exit tests are solved in.
    const bool logical = phi.getType()->isIntegerTy(1);
    result = logical && result.constant() == 0 ? minimum(when, then)
             : logical && then.constant() == 0 ? minimum(negated(when), result)
                                               : select(when, then, result);
  }
  return result;
}

}  // namespace cyclecast
