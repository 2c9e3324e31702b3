#include "engine/frontend/source/places.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/IR/InstIterator.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include "engine/frontend/source/pieces.hpp"

namespace cyclecast {
namespace {

std::pair<llvm::Value*, std::int64_t> base_and_offset(llvm::Value* address, const llvm::DataLayout& layout) {
  std::int64_t offset = 0;
  llvm::Value* base = llvm::GetPointerBaseWithConstantOffset(address, offset, layout);
  return {base, offset};
}

}  // namespace

Place Place::beside(std::int64_t distance) const {
  Place other = *this;
  other.offsets.back() += distance;
  return other;
}

Places::Places(llvm::Function& function) : function_(function) {
  std::map<Place, llvm::Type*> indexed;
  for (auto& instruction : llvm::instructions(function)) {
    llvm::Value* address = llvm::getLoadStorePointerOperand(&instruction);
    if (address == nullptr || holding(base_and_offset(address, function.getDataLayout()).first)) continue;
    llvm::SmallVector<const llvm::Value*> bases;
    llvm::getUnderlyingObjects(address, bases, nullptr, 0);
    for (const auto* base : bases) {
      if (const auto place = holding(const_cast<llvm::Value*>(base))) {
        indexed.emplace(*place, llvm::getLoadStoreType(&instruction));
      }
    }
  }
  indexed_ = std::move(indexed);
}

std::optional<Place> Places::at(llvm::Value* address) const {
  const auto [base, offset] = base_and_offset(address, function_.getDataLayout());
  auto place = holding(base);
  if (!place) return std::nullopt;
  const bool among_elements = indexed_.contains(*place);
  place->offsets.push_back(offset);
  if (among_elements && !meaning_of(*place).is_member) return std::nullopt;
  return place;
}

std::optional<Place> Places::holding(llvm::Value* value) const {
  if (auto* load = llvm::dyn_cast<llvm::LoadInst>(value)) return at(load->getPointerOperand());
  if (llvm::isa<llvm::Argument, llvm::GlobalVariable, llvm::AllocaInst>(value)) return Place{value, {}};
  if (piece_of(value) || (llvm::isa<llvm::CallInst>(value) && value->getType()->isPointerTy()))
    return Place{value, {}};
  return std::nullopt;
}

llvm::Type* Places::element_type(const Place& place) const {
  const auto found = indexed_.find(place);
  return found == indexed_.end() ? nullptr : found->second;
}

}  // namespace cyclecast
