#include "validation/wrapping/operations.hpp"

#include <llvm/Analysis/CFG.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>

#include <map>
#include <set>

#include "validation/wrapping/sites.hpp"

namespace cyclecast::wrapping {
namespace {

// Not what an optimiser removes: variables on the stack, casts, fixed offsets and jumps.
bool is_operation(const llvm::Instruction& instruction) {
  if (const llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction))
    return !llvm::isa<llvm::AllocaInst>(address->stripInBoundsConstantOffsets());
  return llvm::isa<llvm::BinaryOperator, llvm::UnaryOperator, llvm::CmpInst, llvm::SelectInst,
                   llvm::SwitchInst, llvm::CallBase, llvm::AtomicRMWInst, llvm::AtomicCmpXchgInst>(
      instruction);
}

bool has_cycle(const llvm::Function& function) {
  llvm::SmallVector<std::pair<const llvm::BasicBlock*, const llvm::BasicBlock*>> back_edges;
  llvm::FindFunctionBackedges(function, back_edges);
  return !back_edges.empty();
}

// A small helper without loops counts, with all its branches, where it is called. A report from each would
// cost more than the helper.
class Weights {
 public:
  explicit Weights(std::set<const llvm::Function*> reporting) : reporting_(std::move(reporting)) {}

  std::int64_t of(const llvm::BasicBlock& block) {
    std::int64_t sum = 0;
    for (const llvm::Instruction& instruction : block) {
      const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
      const llvm::Function* callee = call == nullptr ? nullptr : call->getCalledFunction();
      const bool is_helper = callee != nullptr && !callee->isDeclaration() && !reporting_.contains(callee);
      sum += is_helper ? of(*callee) : static_cast<int>(is_operation(instruction));
    }
    return sum;
  }

 private:
  std::int64_t of(const llvm::Function& helper) {
    constexpr std::int64_t heaviest = 1 << 20;  // Helpers that call each other twice would overflow.
    const auto [known, added] = helpers_.try_emplace(&helper, 0);
    if (!added) return known->second;
    std::int64_t sum = 0;
    for (const llvm::BasicBlock& block : helper) sum += of(block);
    return known->second = std::min(sum, heaviest);
  }

  std::set<const llvm::Function*> reporting_;
  std::map<const llvm::Function*, std::int64_t> helpers_;
};

bool ends_function(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallBase>(&instruction);
  if (call != nullptr) return call->doesNotReturn() || call->isMustTailCall();
  return llvm::isa<llvm::ReturnInst, llvm::ResumeInst>(instruction) &&
         instruction.getParent()->getTerminatingMustTailCall() == nullptr;
}

}  // namespace

void count_operations(const std::vector<llvm::Function*>& functions,
                      const std::vector<llvm::Function*>& entries) {
  std::set<const llvm::Function*> reporting(entries.begin(), entries.end());
  for (const llvm::Function* function : functions) {
    if (has_cycle(*function)) reporting.insert(function);
  }
  Weights weights(reporting);
  for (llvm::Function* function : functions) {
    if (!reporting.contains(function)) continue;
    std::vector<std::int64_t> by_block;
    for (const llvm::BasicBlock& block : *function) by_block.push_back(weights.of(block));
    llvm::AllocaInst* counter = add_counter(*function);
    for (const auto& [block, weight] : llvm::zip(*function, by_block)) {
      const auto end = llvm::find_if(block, ends_function);
      Builder builder(end != block.end() ? &*end : block.getTerminator());
      if (weight > 0) increase(builder, counter, weight);
      if (end == block.end()) continue;
      call_probe(builder, "work", {builder.CreateLoad(builder.getInt64Ty(), counter)});
      builder.CreateStore(builder.getInt64(0), counter);
    }
  }
}

}  // namespace cyclecast::wrapping
