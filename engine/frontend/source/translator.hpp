// From a flattened function's values and control flow to expressions in sizes, counters and data.
//
// ScalarEvolution finds the recurrences. Index arithmetic is taken not to overflow, so casts drop out, and
// trip counts are solved here from the exit tests.
#pragma once

#include <llvm/Analysis/LoopInfo.h>

#include <deque>
#include <map>

#include "engine/frontend/source/symbols.hpp"

namespace llvm {
class SCEV;
class ScalarEvolution;
}  // namespace llvm

namespace cyclecast {

struct Datum {
  const llvm::Loop* changes_in = nullptr;  // The innermost loop in which it does.
  std::optional<Expression> loaded_from;
  int bytes = 0;
  bool chained = false;
  llvm::Value* option = nullptr;  // A variable that a loop reads, as from a command line's options.
};

// Moves an index on in some iterations of a loop only, as a filter does.
struct Packer {
  const llvm::Loop* loop = nullptr;
  llvm::BasicBlock* block = nullptr;  // Null if no one branch does it.
};

struct LoopCount {
  std::optional<Expression> back_edges;  // Taken; empty if data decides.
  bool tests_last = false;               // The body runs once more than that.
  std::optional<Expression> row_length;  // The same in data, where that is read before the loop starts.
  bool exits_early = false;
  llvm::BasicBlock* exit = nullptr;  // Where it goes on when it runs to its end.
};

class Translator {
 public:
  Translator(llvm::LoopInfo& loops, llvm::DominatorTree& dominators, llvm::ScalarEvolution& evolution,
             const Places& places, Symbols& symbols);

  // As seen inside `scope`, where other loops have finished.
  [[nodiscard]] Expression value(llvm::Value* value, const llvm::Loop* scope);
  [[nodiscard]] LoopCount count(const llvm::Loop* loop);
  // 1 if an iteration of the block's loop, or a call outside any, reaches it. A sum of products of
  // conditions.
  [[nodiscard]] Expression reach(llvm::BasicBlock* block);

  [[nodiscard]] Expression counter(const llvm::Loop* loop) const;
  [[nodiscard]] const llvm::Loop* counted_loop(int number) const { return numbered_[number]; }
  [[nodiscard]] const Datum& datum(int number) const { return data_[number]; }
  [[nodiscard]] const Packer& packer(int number) const { return packers_[number]; }
  [[nodiscard]] llvm::Instruction* branch(int number) const { return branches_[number]; }
  // The innermost loop round `scope` in which the expression changes.
  [[nodiscard]] const llvm::Loop* changes_in(const Expression& expression, const llvm::Loop* scope) const;
  // Where control can go from this block within one iteration; an inner loop's head leads to its exit.
  [[nodiscard]] std::vector<llvm::BasicBlock*> next(llvm::BasicBlock* block, const llvm::Loop* within);

 private:
  // translator.cpp
  Expression defined(llvm::Value* value);
  Expression evolved(const llvm::SCEV* evolution);
  Expression computed(llvm::Value* value);
  Expression arithmetic(llvm::Instruction& operation);
  Expression comparison(llvm::CmpInst& comparison);
  Expression real(llvm::Value* value, const llvm::Loop* scope);
  Expression loaded(llvm::LoadInst& load);
  Expression unknown(llvm::Value* value);
  Expression unknown(llvm::Value* value, Datum datum);
  Expression remembered(llvm::Value* value, Expression result);
  Expression seen_from(const Expression& expression, const llvm::Loop* scope);
  std::optional<Expression> settled_option(const Datum& datum, const llvm::Loop* scope);

  // recurrences.cpp
  Expression recurrence(llvm::PHINode& phi);
  std::optional<Expression> stepped(llvm::PHINode& phi, const Expression& change, llvm::BasicBlock* mover);

  // control_flow.cpp
  Expression merged(llvm::PHINode& phi);
  Expression reach_from(llvm::BasicBlock* top, llvm::BasicBlock* block);
  Expression arrival(llvm::BasicBlock* top, llvm::BasicBlock* from, llvm::BasicBlock* block);
  Expression edge(llvm::BasicBlock* from, llvm::BasicBlock* to);
  Expression data_branch(llvm::Instruction* terminator, unsigned successor);
  bool always_reaches(llvm::BasicBlock* from, llvm::BasicBlock* block);

  // Thrown away after a look at a recurrence, as it may hold Leaf::previous.
  struct Memory {
    std::map<const llvm::Value*, Expression> values;
    std::map<const llvm::Loop*, LoopCount> counts;
    std::map<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>, Expression> reaches;
  };

  llvm::LoopInfo& loops_;
  llvm::DominatorTree& dominators_;
  llvm::ScalarEvolution& evolution_;
  const Places& places_;
  Symbols& symbols_;
  llvm::SmallVector<llvm::Loop*, 4> numbered_;
  Memory memory_;
  std::vector<Datum> data_;
  std::map<const llvm::Value*, int> datum_of_value_;
  std::vector<llvm::Instruction*> branches_;
  std::deque<Packer> packers_;
  int open_recurrences_ = 0;
};

// The expression with each choice that data makes going one way.
[[nodiscard]] Expression with_data_choices(const Expression& expression, bool first);

}  // namespace cyclecast
