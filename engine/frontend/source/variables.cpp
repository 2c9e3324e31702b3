#include "engine/frontend/source/variables.hpp"

#include <llvm/Analysis/ScalarEvolutionExpressions.h>
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <span>
#include <utility>

namespace cyclecast {
namespace {

constexpr llvm::StringLiteral changed_places = "cyclecast.changed";

bool is_the_callers(const Place& place) {
  return llvm::isa<llvm::Argument, llvm::GlobalVariable>(place.root);
}

// Null if it decides nothing.
llvm::Value* condition_of(const llvm::BasicBlock& block) {
  const llvm::Instruction* end = block.getTerminator();
  return end->getNumSuccessors() > 1 ? end->getOperand(0) : nullptr;
}

}  // namespace

void note_changed_place(llvm::Function& function, const Place& place) {
  if (!is_the_callers(place)) return;
  llvm::LLVMContext& context = function.getContext();
  function.addMetadata(changed_places,
                       *llvm::MDNode::get(context, llvm::MDString::get(context, meaning_of(place).name)));
}

VariableFinder::VariableFinder(Kernel& kernel, llvm::Function& function, const llvm::LoopInfo& loops,
                               const llvm::DominatorTree& dominators, llvm::ScalarEvolution& evolution,
                               const Places& places, const std::map<const llvm::Loop*, int>& numbers)
    : kernel_(kernel),
      function_(function),
      loops_(loops),
      dominators_(dominators),
      evolution_(evolution),
      places_(places),
      numbers_(numbers),
      post_dominators_(function),
      library_(function.getParent()->getTargetTriple()) {}

int VariableFinder::add(Variable variable) {
  kernel_.variables.all.push_back(std::move(variable));
  return static_cast<int>(kernel_.variables.all.size()) - 1;
}

void VariableFinder::use(int variable, bool writes, const llvm::Loop* loop) {
  kernel_.variables.uses.push_back(
      {variable, writes, loop == nullptr ? -1 : numbers_.at(loop), static_cast<int>(kernel_.loops.size())});
}

int VariableFinder::unseen(const std::string& name) {
  const auto [entry, is_new] = callees_.try_emplace(name);
  if (is_new) entry->second = add({Variable::Kind::unseen, name});
  return entry->second;
}

// The last value of a counter, or of a test of it, is known without running its loop.
bool VariableFinder::only_counts(llvm::Instruction& value) const {
  if (llvm::isa<llvm::ICmpInst>(value)) {
    const llvm::Loop& loop = *loops_.getLoopFor(value.getParent());
    return llvm::all_of(value.operands(), [&](llvm::Value* operand) {
      return loop.isLoopInvariant(operand) || only_counts(*llvm::cast<llvm::Instruction>(operand));
    });
  }
  if (!evolution_.isSCEVable(value.getType())) return false;
  const auto* counter = llvm::dyn_cast<llvm::SCEVAddRecExpr>(evolution_.getSCEV(&value));
  return counter != nullptr && evolution_.hasLoopInvariantBackedgeTakenCount(counter->getLoop());
}

void VariableFinder::read(llvm::Value* value, const llvm::Loop* reader) {
  auto* made = llvm::dyn_cast_or_null<llvm::Instruction>(value);
  if (made == nullptr) return;
  const llvm::Loop* maker = loops_.getLoopFor(made->getParent());
  const bool finished = maker != nullptr && !maker->contains(reader);
  if (finished && numbers_.contains(maker) && !results_.contains(made) && !only_counts(*made)) {
    const int result = results_[made] = add({Variable::Kind::result, variable_name(made)});
    kernel_.variables.uses.push_back({result, true, numbers_.at(maker), numbers_.at(maker) + 1});
  }
  if (const auto result = results_.find(made); result != results_.end()) use(result->second, false, reader);
}

// Of `from` and its dominators up to that block, or all; but not of those that always lead to `decided`.
void VariableFinder::read_conditions(const llvm::BasicBlock* from, const llvm::BasicBlock* up_to,
                                     const llvm::Loop* reader, const llvm::BasicBlock* decided) {
  for (const auto* node = dominators_.getNode(from); node != nullptr; node = node->getIDom()) {
    if (decided == nullptr || !post_dominators_.dominates(decided, node->getBlock()))
      read(condition_of(*node->getBlock()), reader);
    if (node->getBlock() == up_to) return;
  }
}

void VariableFinder::read_operands(llvm::Instruction& instruction, const llvm::Loop* loop) {
  const llvm::BasicBlock* block = instruction.getParent();
  const auto* choice = llvm::dyn_cast<llvm::PHINode>(&instruction);
  const bool is_head = loops_.isLoopHeader(block);
  if (is_head && &instruction == &block->front()) {
    const llvm::Loop* outer = loop->getParentLoop();
    read_conditions(loop->getLoopPredecessor(), outer == nullptr ? nullptr : outer->getHeader(), loop, block);
  }
  for (llvm::Value* operand : instruction.operands()) read(operand, loop);
  if (choice == nullptr || is_head || choice->getNumIncomingValues() == 1) return;
  for (const llvm::BasicBlock* from : choice->blocks())
    read_conditions(from, dominators_.getNode(block)->getIDom()->getBlock(), loop, nullptr);
}

// Spelt as the kernel spells its arrays; empty if it is none of them.
std::string VariableFinder::array_at(llvm::Value* address) const {
  llvm::Value* start = llvm::getUnderlyingObject(address, 0);
  if (const auto place = places_.holding(start)) return meaning_of(*place).name;
  auto* row = llvm::dyn_cast<llvm::LoadInst>(start);
  const std::string table = row == nullptr ? "" : array_at(row->getPointerOperand());
  return table.empty() ? table : table + "[]";
}

void VariableFinder::touch(llvm::Value* address, bool writes, const llvm::Loop* loop) {
  if (const auto place = places_.at(address)) {
    const auto [entry, is_new] = scalars_.try_emplace(*place);
    if (is_new) {
      const Meaning meaning = meaning_of(*place);
      entry->second =
          add({is_the_callers(*place) ? Variable::Kind::shared : Variable::Kind::local, meaning.name});
      // A named member is not among the elements of the arrays that lie beside it.
      const std::string holder = meaning_of(place->holder()).name;
      if (!meaning.is_member || holder == meaning.name) holders_[entry->second] = holder;
    }
    return use(entry->second, writes, loop);
  }
  if (loop != nullptr && loop->isInnermost()) return;
  const std::string name = array_at(address);
  if (name.empty()) {
    // A loop lists this access with the array that it turns out to be.
    if (loop == nullptr) use(unseen("a pointer"), true, loop);
    return;
  }
  const auto [entry, is_new] = arrays_.try_emplace(name);
  if (is_new) {
    entry->second = add({Variable::Kind::array, name});
    holders_[entry->second] = name;
  }
  use(entry->second, writes, loop);
}

// Mathematics, allocation and the thread runtime touch none of the program's data.
bool VariableFinder::is_harmless(const llvm::CallInst& call) const {
  if (llvm::isa<llvm::IntrinsicInst>(call) || call.doesNotAccessMemory()) return true;
  const llvm::StringRef name = call.getCalledOperand()->getName();
  if (name.starts_with("omp_") || name.starts_with("__kmpc_") || name.starts_with("_Zn") ||
      name.starts_with("_Zd") || name == "free" || name == "malloc" || name == "aligned_alloc")
    return true;
  const auto takes = [&](bool (llvm::Type::*is_kind)() const) {
    return llvm::any_of(call.args(),
                        [&](const llvm::Value* argument) { return (argument->getType()->*is_kind)(); });
  };
  llvm::LibFunc known{};
  return (name.starts_with("__") || library_.getLibFunc(name, known)) &&
         takes(&llvm::Type::isFPOrFPVectorTy) && !takes(&llvm::Type::isPointerTy);
}

void VariableFinder::visit_call(llvm::CallInst& call, const llvm::Loop* loop) {
  if (auto* copy = llvm::dyn_cast<llvm::MemIntrinsic>(&call)) {
    if (auto* transfer = llvm::dyn_cast<llvm::MemTransferInst>(copy))
      touch(transfer->getRawSource(), false, loop);
    return touch(copy->getRawDest(), true, loop);
  }
  if (is_harmless(call)) return;
  const std::string name = llvm::demangle(call.getCalledOperand()->getName());
  use(unseen(name.empty() ? "a function pointer" : name.substr(0, name.find('('))), true, loop);
}

// Between loops, an instruction becomes its reads followed by one write.
void VariableFinder::visit(llvm::Instruction& instruction) {
  const llvm::Loop* loop = loops_.getLoopFor(instruction.getParent());
  auto& uses = kernel_.variables.uses;
  const std::size_t first_use = uses.size();
  const bool adds_loop = std::exchange(loops_seen_, kernel_.loops.size()) < kernel_.loops.size();
  const bool is_in_row = loop != nullptr && loop->isInnermost();
  if (instruction.isTerminator() && !is_in_row && !loops_.isLoopHeader(instruction.getParent())) return;
  read_operands(instruction, loop);

  if (adds_loop && llvm::isa<llvm::MemIntrinsic>(instruction) && !kernel_.loops.back().library_call.empty()) {
    for (VariableUse& each : std::span(uses).subspan(first_use)) {
      if (!each.writes) each.loop = static_cast<int>(kernel_.loops.size()) - 1;
    }
  } else if (auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction)) {
    visit_call(*call, loop);
  } else if (llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction)) {
    touch(address, llvm::isa<llvm::StoreInst>(instruction), loop);
  } else if (auto* atomic = llvm::dyn_cast<llvm::AtomicRMWInst>(&instruction)) {
    touch(atomic->getPointerOperand(), false, loop);
    touch(atomic->getPointerOperand(), true, loop);
  }
  if (is_in_row || uses.size() == first_use || instruction.getType()->isVoidTy()) return;
  use(results_[&instruction] = add({Variable::Kind::result, variable_name(&instruction)}), true, loop);
}

void VariableFinder::pass_over(const llvm::Loop& unlisted) {
  const llvm::Loop* outer = unlisted.getParentLoop();
  if (outer == nullptr || numbers_.contains(outer)) use(unseen("another function's loop"), true, outer);
}

void VariableFinder::finish() {
  llvm::SmallVector<llvm::MDNode*> changed;
  function_.getMetadata(changed_places, changed);
  for (const llvm::MDNode* place : changed) {
    const llvm::StringRef name = llvm::cast<llvm::MDString>(place->getOperand(0))->getString();
    const int variable = add({Variable::Kind::shared, name.str()});
    holders_[variable] = name.str();
    use(variable, true, nullptr);
  }
  for (const auto& [variable, name] : holders_) {
    const auto array = std::ranges::find(kernel_.arrays, name, &Array::name);
    if (array != kernel_.arrays.end())
      kernel_.variables.all[variable].array = static_cast<int>(array - kernel_.arrays.begin());
  }
  std::ranges::stable_sort(kernel_.variables.uses, {}, &VariableUse::begun);
}

}  // namespace cyclecast
