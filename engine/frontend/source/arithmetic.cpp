#include "engine/frontend/source/arithmetic.hpp"

#include <llvm/IR/IntrinsicInst.h>

#include <algorithm>

#include "engine/frontend/source/translator.hpp"
#include "engine/program/polynomial.hpp"

namespace cyclecast {

Operations operations_of(const llvm::Instruction& instruction) {
  const auto* vector = llvm::dyn_cast<llvm::FixedVectorType>(instruction.getType());
  const double lanes = vector == nullptr ? 1 : vector->getNumElements();
  switch (instruction.getOpcode()) {
    case llvm::Instruction::FAdd:
    case llvm::Instruction::FSub:
      return {.adds = lanes};
    case llvm::Instruction::FMul:
      return {.multiplies = lanes};
    case llvm::Instruction::FDiv:
      return {.divides = lanes};
    default:
      break;
  }
  const auto* call = llvm::dyn_cast<llvm::CallInst>(&instruction);
  if (call == nullptr) return {};
  const auto id = call->getIntrinsicID();
  const auto name = call->getCalledOperand()->getName();
  if (id == llvm::Intrinsic::fmuladd || id == llvm::Intrinsic::fma)
    return {.adds = lanes, .multiplies = lanes};
  if (id == llvm::Intrinsic::sqrt || name == "sqrt" || name == "sqrtf") return {.roots = lanes};
  return {};
}

Redundancy::Number Redundancy::number_of(llvm::Value* value) {
  if (const auto known = numbers_.find(value); known != numbers_.end()) return known->second;
  auto* instruction = llvm::dyn_cast<llvm::Instruction>(value);
  const bool inside = instruction != nullptr && loop_.contains(instruction);
  std::string key = "value " + std::to_string(numbers_.size());
  bool changes = inside;
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value); load != nullptr && inside) {
    const Expression address = normalised(translator_.value(load->getPointerOperand(), &loop_));
    key = address.text();
    changes = translator_.changes_in(address, &loop_) == &loop_;
  } else if (inside && value->getType()->isFPOrFPVectorTy() &&
             !llvm::isa<llvm::PHINode, llvm::SIToFPInst, llvm::UIToFPInst>(value)) {
    std::vector<int> operands;
    changes = false;
    for (llvm::Value* operand : instruction->operands()) {
      const Number number = number_of(operand);
      operands.push_back(number.id);
      changes |= number.changes;
    }
    if (llvm::isa<llvm::BinaryOperator>(value) && instruction->isCommutative()) std::ranges::sort(operands);
    key = instruction->getOpcodeName();
    for (const int id : operands) key += " " + std::to_string(id);
  }
  return numbers_[value] = {ids_.try_emplace(key, ids_.size()).first->second, changes};
}

bool Redundancy::is_essential(llvm::Instruction& instruction) {
  const Number number = number_of(&instruction);
  if (!number.changes || llvm::is_contained(seen_, number.id)) return false;
  seen_.push_back(number.id);
  return true;
}

}  // namespace cyclecast
