#include "engine/frontend/source/callers.hpp"

#include <llvm/Analysis/ConstantFolding.h>
#include <llvm/IR/Constants.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "engine/frontend/source/ir.hpp"
#include "engine/program/kernel.hpp"

namespace cyclecast {
namespace {

constexpr int most_hops = 24;  // Also ends recursion.

llvm::Constant* constant_of(llvm::Value* value, int hops);
llvm::Constant* constant_at(llvm::Value* address, int hops);

using Resolver = llvm::Constant* (*)(llvm::Value*, int);

llvm::Constant* agreed_by_callers(const llvm::Argument& argument, Resolver resolve, int hops) {
  const llvm::Function& function = original_of(*argument.getParent());
  llvm::Constant* agreed = nullptr;
  for (const auto* user : function.users()) {
    const auto* call = llvm::dyn_cast<llvm::CallBase>(user);
    if (call == nullptr || call->getCalledFunction() != &function) continue;
    if (&original_of(*call->getFunction()) != call->getFunction()) continue;
    llvm::Constant* passed = resolve(call->getArgOperand(argument.getArgNo()), hops + 1);
    if (passed == nullptr || (agreed != nullptr && passed != agreed)) return nullptr;
    agreed = passed;
  }
  return agreed;
}

bool only_read(const llvm::Use& use, int hops) {
  if (llvm::isa<llvm::LoadInst>(use.getUser())) return true;
  const auto* call = llvm::dyn_cast<llvm::CallBase>(use.getUser());
  const auto* callee = call == nullptr ? nullptr : call->getCalledFunction();
  if (callee == nullptr || callee->isDeclaration() || hops > most_hops ||
      use.getOperandNo() >= callee->arg_size()) {
    return false;
  }
  return llvm::all_of(callee->getArg(use.getOperandNo())->uses(),
                      [&](const auto& inner) { return only_read(inner, hops + 1); });
}

// Of a variable that is written at most once.
llvm::Constant* constant_at(llvm::Value* address, int hops) {
  if (hops > most_hops) return nullptr;
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(address))
    return agreed_by_callers(*argument, constant_at, hops);
  auto* global = llvm::dyn_cast<llvm::GlobalVariable>(address);
  if (global == nullptr && !llvm::isa<llvm::AllocaInst>(address)) return nullptr;
  llvm::Value* stored = nullptr;
  for (const auto& use : address->uses()) {
    auto* store = llvm::dyn_cast<llvm::StoreInst>(use.getUser());
    if (store == nullptr || store->getPointerOperand() != address) {
      if (!only_read(use, hops)) return nullptr;
    } else if (std::exchange(stored, store->getValueOperand()) != nullptr) {
      return nullptr;
    }
  }
  if (stored != nullptr) return constant_of(stored, hops + 1);
  // A global left at zero is one that another file sets.
  const bool initialised =
      global != nullptr && global->hasInitializer() && !global->getInitializer()->isNullValue();
  return initialised ? global->getInitializer() : nullptr;
}

llvm::Constant* constant_of(llvm::Value* value, int hops) {
  if (hops > most_hops) return nullptr;
  if (auto* constant = llvm::dyn_cast<llvm::Constant>(value)) return constant;
  if (const auto* argument = llvm::dyn_cast<llvm::Argument>(value))
    return agreed_by_callers(*argument, constant_of, hops);
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) {
    llvm::Constant* loaded = constant_at(load->getPointerOperand(), hops + 1);
    return loaded != nullptr && loaded->getType() == load->getType() ? loaded : nullptr;
  }
  if (!llvm::isa<llvm::BinaryOperator, llvm::CastInst, llvm::CmpInst>(value)) return nullptr;
  auto* operation = llvm::cast<llvm::Instruction>(value);
  llvm::SmallVector<llvm::Constant*> operands;
  for (llvm::Value* operand : operation->operands()) {
    operands.push_back(constant_of(operand, hops + 1));
    if (operands.back() == nullptr) return nullptr;
  }
  return llvm::ConstantFoldInstOperands(operation, operands, operation->getDataLayout());
}

}  // namespace

std::optional<std::int64_t> fixed_value(const Place& place) {
  if (place.offsets.size() > 1 || (!place.offsets.empty() && place.offsets.front() != 0)) return std::nullopt;
  if (!llvm::isa<llvm::Argument, llvm::GlobalVariable>(place.root)) return std::nullopt;
  const llvm::Constant* constant =
      place.offsets.empty() ? constant_of(place.root, 0) : constant_at(place.root, 0);
  if (const auto* integer = llvm::dyn_cast_or_null<llvm::ConstantInt>(constant)) {
    return integer->getBitWidth() == 1 ? integer->getZExtValue() : integer->getValue().trySExtValue();
  }
  const auto* real = llvm::dyn_cast_or_null<llvm::ConstantFP>(constant);
  if (real == nullptr || real->getType()->getScalarSizeInBits() > 64) return std::nullopt;
  return comparable(real->getValueAPF().convertToDouble());
}

}  // namespace cyclecast
