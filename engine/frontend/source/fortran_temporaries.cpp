#include "engine/frontend/source/fortran_temporaries.hpp"

#include <llvm/Analysis/LoopInfo.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/DebugInfoMetadata.h>
#include <llvm/IR/Dominators.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <algorithm>
#include <limits>
#include <map>

#include "engine/frontend/source/ir.hpp"

namespace cyclecast {
namespace {

// Two nests of one statement, with only straight code between them.
struct Detour {
  llvm::StoreInst *fill = nullptr, *copy = nullptr;
  std::vector<llvm::Loop*> filling, copying;  // From the innermost loop outwards.
};

bool is_allocation(const llvm::Instruction& instruction) {
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  return call != nullptr && call->getCalledOperand()->getName() == "malloc";
}

std::vector<llvm::StoreInst*> stores_into(llvm::Value* pointer) {
  std::vector<llvm::StoreInst*> stores;
  for (llvm::User* user : pointer->users()) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
    if (store != nullptr && store->getPointerOperand() == pointer) stores.push_back(store);
    if (llvm::isa<llvm::GetElementPtrInst>(user)) llvm::append_range(stores, stores_into(user));
  }
  return stores;
}

// The only store of a nest, if it stores just what it loaded.
llvm::StoreInst* copy_in(const llvm::Loop& nest) {
  std::vector<llvm::StoreInst*> stores;
  for (llvm::BasicBlock* block : nest.blocks()) {
    for (llvm::Instruction& instruction : *block) {
      auto* store = llvm::dyn_cast<llvm::StoreInst>(&instruction);
      if (store != nullptr && !llvm::isa<llvm::AllocaInst>(store->getPointerOperand()))
        stores.push_back(store);
    }
  }
  return stores.size() == 1 && llvm::isa<llvm::LoadInst>(stores[0]->getValueOperand()) ? stores[0] : nullptr;
}

std::optional<Detour> detour_through(llvm::Instruction& allocation, const llvm::LoopInfo& loops) {
  const auto nest_round = [&](const llvm::Instruction& instruction) {
    std::vector<llvm::Loop*> nest;
    for (llvm::Loop* loop = loops.getLoopFor(instruction.getParent());
         loop != nullptr && !loop->contains(&allocation); loop = loop->getParentLoop())
      nest.push_back(loop);
    return nest;
  };
  const auto fills = stores_into(&allocation);
  if (fills.size() != 1) return std::nullopt;
  Detour detour{.fill = fills.front(), .filling = nest_round(*fills.front())};
  llvm::BasicBlock* between = detour.filling.empty() ? nullptr : detour.filling.back()->getExitBlock();
  llvm::BasicBlock* head = between == nullptr ? nullptr : between->getSingleSuccessor();
  if (head == nullptr || !loops.isLoopHeader(head) || loops.getLoopFor(head)->contains(between))
    return std::nullopt;
  detour.copy = copy_in(*loops.getLoopFor(head));
  if (detour.copy == nullptr ||
      position_of(detour.copy->getDebugLoc().get()).line != position_of(allocation.getDebugLoc().get()).line)
    return std::nullopt;
  detour.copying = nest_round(*detour.copy);
  const auto counts = [](const llvm::Loop* loop) {
    return llvm::isa<llvm::PHINode>(loop->getHeader()->front()) && loop->getLoopPredecessor() != nullptr;
  };
  const bool alike = detour.copying.size() == detour.filling.size() &&
                     std::ranges::all_of(detour.filling, counts) &&
                     std::ranges::all_of(detour.copying, counts);
  return alike ? std::optional(detour) : std::nullopt;
}

// A statement may be continued, so it is taken to last until the next line that has code.
bool holds_any(const llvm::Instruction& statement, const std::vector<Position>& places) {
  const Position start = position_of(statement.getDebugLoc().get());
  int end = std::numeric_limits<int>::max();
  for (const llvm::Instruction& instruction : llvm::instructions(statement.getFunction())) {
    const Position other = position_of(instruction.getDebugLoc().get());
    if (other.file == start.file && other.line > start.line) end = std::min(end, other.line);
  }
  return std::ranges::any_of(places, [&](const Position& place) {
    return place.file == start.file && place.line >= start.line && place.line < end;
  });
}

// A value of the copying nest, computed anew in front of the filling store.
llvm::Value* moved_to_fill(llvm::Value* value, const Detour& detour,
                           std::map<llvm::Value*, llvm::Value*>& moved) {
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  if (instruction == nullptr || !detour.copying.back()->contains(instruction)) return value;
  if (const auto known = moved.find(value); known != moved.end()) return known->second;
  if (llvm::isa<llvm::PHINode>(instruction)) return nullptr;
  std::vector<llvm::Value*> operands;
  for (llvm::Value* operand : instruction->operands())
    operands.push_back(moved_to_fill(operand, detour, moved));
  if (llvm::is_contained(operands, nullptr)) return nullptr;
  llvm::Instruction* clone = instruction->clone();
  for (unsigned i = 0; i < operands.size(); ++i) clone->setOperand(i, operands[i]);
  clone->insertBefore(detour.fill->getIterator());
  return moved[value] = clone;
}

void store_directly(const Detour& detour) {
  llvm::BasicBlock *before = detour.filling.back()->getLoopPredecessor(),
                   *between = detour.copying.back()->getLoopPredecessor();
  before->splice(before->getTerminator()->getIterator(), between, between->getFirstNonPHIIt(),
                 between->getTerminator()->getIterator());
  std::map<llvm::Value*, llvm::Value*> moved;
  for (const auto [copying, filling] : llvm::zip(detour.copying, detour.filling))
    moved[&copying->getHeader()->front()] = &filling->getHeader()->front();
  llvm::Value* target = moved_to_fill(detour.copy->getPointerOperand(), detour, moved);
  if (target == nullptr) return;
  detour.fill->setOperand(llvm::StoreInst::getPointerOperandIndex(), target);
  llvm::cast<llvm::BranchInst>(detour.copying.back()->getHeader()->getTerminator())
      ->setCondition(llvm::ConstantInt::getFalse(target->getContext()));
}

}  // namespace

void drop_temporaries(llvm::Module& module, const std::function<const std::vector<Position>&()>& kept) {
  for (llvm::Function& function : module) {
    std::vector<llvm::Instruction*> allocations;
    for (llvm::Instruction& instruction : llvm::instructions(function)) {
      if (is_allocation(instruction)) allocations.push_back(&instruction);
    }
    if (allocations.empty()) continue;
    const llvm::DominatorTree dominators(function);
    const llvm::LoopInfo loops(dominators);
    for (llvm::Instruction* allocation : allocations) {
      const auto detour = detour_through(*allocation, loops);
      if (detour && !holds_any(*allocation, kept())) store_directly(*detour);
    }
  }
}

}  // namespace cyclecast
