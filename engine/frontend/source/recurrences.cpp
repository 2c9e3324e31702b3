// The translator's view of variables that ScalarEvolution cannot follow: one that an inner loop advances, one
// that moves on only in some iterations, and one that lags an iteration behind another.
#include <llvm/ADT/SetVector.h>
#include <llvm/IR/Instructions.h>

#include <utility>

#include "engine/frontend/source/translator.hpp"
#include "engine/program/polynomial.hpp"

namespace cyclecast {
namespace {

// The one instruction that gives the variable a new value, if branches can also leave it as it was.
llvm::Instruction* only_move(llvm::PHINode& variable, llvm::Value* following, const llvm::LoopInfo& loops) {
  llvm::SmallSetVector<llvm::Value*, 8> sources;
  sources.insert(following);
  llvm::Instruction* move = nullptr;
  for (std::size_t next = 0; next < sources.size(); ++next) {
    if (sources[next] == &variable) continue;
    auto* source = llvm::dyn_cast<llvm::Instruction>(sources[next]);
    if (source == nullptr || loops.getLoopFor(source->getParent()) != loops.getLoopFor(variable.getParent()))
      return nullptr;
    if (auto* choice = llvm::dyn_cast<llvm::PHINode>(source)) {
      if (choice->getParent() == variable.getParent()) return nullptr;
      sources.insert(choice->value_op_begin(), choice->value_op_end());
    } else if (std::exchange(move, source) != nullptr) {
      return nullptr;
    }
  }
  return sources.contains(&variable) ? move : nullptr;
}

// As `last` in  for (i = 0, last = n - 1; i < n; last = i++).
Expression one_behind(const Expression& start, const Expression& following, const Expression& counter) {
  const Expression earlier = normalised(substituted(following, counter, counter - 1));
  const Expression at_first = normalised(substituted(start - earlier, counter, 0));
  // A pointer that starts in another array, or as null, does the same in all later iterations.
  return has_leaf(at_first, Leaf::array) ? earlier : earlier + (at_first * is_equal(counter, 0));
}

}  // namespace

// How far the variable has come from its start, if each iteration adds `change`. With a `mover`, only those
// that run this block do.
std::optional<Expression> Translator::stepped(llvm::PHINode& phi, const Expression& change,
                                              llvm::BasicBlock* mover) {
  const llvm::Loop* loop = loops_.getLoopFor(phi.getParent());
  const Expression k = counter(loop);
  const Expression previous = leaf(Leaf::previous, open_recurrences_);
  Expression step = normalised(with_data_choices(change, true));
  Expression rest = mover != nullptr ? 0 : normalised(with_data_choices(change, false));
  if (step.constant() == 0) std::swap(step, rest);
  const auto slope = linear_in(step, k);
  if (!slope || depends_on_data(step) || contains(step, previous)) return std::nullopt;
  if (step == rest) return slope->rest * k + slope->slope * k * (k - 1) / 2;

  const Expression more = normalised(step - rest);
  if (slope->slope.constant() != 0 || (mover == nullptr && !more.constant())) return std::nullopt;
  Expression moved = step * k;
  if (!has_leaf(step, Leaf::moving)) {  // Else an inner loop moves it.
    moved = (rest + more * leaf(Leaf::moving, static_cast<int>(packers_.size()))) * k;
    packers_.push_back({loop, mover});
  }
  return select(is_less(unknown(&phi), 0), moved, moved + more);  // Tests on it stay data's.
}

Expression Translator::recurrence(llvm::PHINode& phi) {
  constexpr int most_open = 4;  // Each repeats the work of those inside it.
  const llvm::Loop* loop = loops_.getLoopFor(phi.getParent());
  if (!loop->isLoopSimplifyForm() || open_recurrences_ >= most_open) return unknown(&phi);
  llvm::Value* following = phi.getIncomingValueForBlock(loop->getLoopLatch());
  Expression start = value(phi.getIncomingValueForBlock(loop->getLoopPreheader()), loop);
  // Buffers that swap roles cause the same traffic in every pass.
  const auto* swapped = llvm::dyn_cast<llvm::PHINode>(following);
  if (swapped != nullptr && swapped->getParent() == phi.getParent() && phi.getType()->isPointerTy())
    return start;

  llvm::Instruction* move = only_move(phi, following, loops_);
  const Expression previous = leaf(Leaf::previous, open_recurrences_++);
  const Memory before = memory_;
  memory_.values[&phi] = previous;
  const Expression after = value(move != nullptr ? move : following, loop);
  memory_ = before;
  --open_recurrences_;

  if (const auto moved = stepped(phi, after - previous, move != nullptr ? move->getParent() : nullptr))
    return start + *moved;
  const bool follows_counters =
      !has_leaf(after, Leaf::previous) && !has_leaf(after, Leaf::datum) && !has_leaf(after, Leaf::branch);
  if (move == nullptr && follows_counters && !phi.getType()->isIntegerTy(1))
    return one_behind(start, after, counter(loop));
  const bool chained = any_leaf(after, [&](const Expression& part) {
    const auto number = leaf_number(part, Leaf::datum);
    return number && data_[*number].loaded_from && contains(*data_[*number].loaded_from, previous);
  });
  return unknown(&phi, {.changes_in = loop, .chained = chained});
}

}  // namespace cyclecast
