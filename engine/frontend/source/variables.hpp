// Finds what a kernel reads and writes besides the array accesses of its loops.
#pragma once

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/Analysis/PostDominators.h>
#include <llvm/Analysis/TargetLibraryInfo.h>

#include <map>

#include "engine/frontend/source/places.hpp"
#include "engine/program/kernel.hpp"

namespace llvm {
class ScalarEvolution;
}  // namespace llvm

namespace cyclecast {

// For a place that is about to move into a register, after which no instruction shows that it changes.
void note_changed_place(llvm::Function& function, const Place& place);

class VariableFinder {
 public:
  // `numbers`: the loops' places in the kernel, entered before their instructions are visited.
  VariableFinder(Kernel& kernel, llvm::Function& function, const llvm::LoopInfo& loops,
                 const llvm::DominatorTree& dominators, llvm::ScalarEvolution& evolution,
                 const Places& places, const std::map<const llvm::Loop*, int>& numbers);

  // These two in the order of execution, each after the kernel has taken what it wants of it.
  void visit(llvm::Instruction& instruction);
  void pass_over(const llvm::Loop& unlisted);
  // Once the kernel has all its arrays.
  void finish();

 private:
  int add(Variable variable);
  void use(int variable, bool writes, const llvm::Loop* loop);
  void read(llvm::Value* value, const llvm::Loop* reader);
  void read_conditions(const llvm::BasicBlock* from, const llvm::BasicBlock* up_to, const llvm::Loop* reader,
                       const llvm::BasicBlock* decided);
  void read_operands(llvm::Instruction& instruction, const llvm::Loop* loop);
  void touch(llvm::Value* address, bool writes, const llvm::Loop* loop);
  void visit_call(llvm::CallInst& call, const llvm::Loop* loop);
  int unseen(const std::string& name);
  [[nodiscard]] bool only_counts(llvm::Instruction& value) const;
  [[nodiscard]] bool is_harmless(const llvm::CallInst& call) const;
  [[nodiscard]] std::string array_at(llvm::Value* address) const;

  Kernel& kernel_;
  llvm::Function& function_;
  const llvm::LoopInfo& loops_;
  const llvm::DominatorTree& dominators_;
  llvm::ScalarEvolution& evolution_;
  const Places& places_;
  const std::map<const llvm::Loop*, int>& numbers_;
  llvm::PostDominatorTree post_dominators_;
  llvm::TargetLibraryInfoImpl library_;

  std::map<const llvm::Value*, int> results_;
  std::map<Place, int> scalars_;
  std::map<std::string, int> arrays_, callees_;
  std::map<int, std::string> holders_;  // By variable: the name of the array that it lies in.
  std::size_t loops_seen_ = 0;
};

}  // namespace cyclecast
