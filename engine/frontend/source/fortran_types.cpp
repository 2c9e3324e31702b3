#include "engine/frontend/source/fortran_types.hpp"

#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/IntrinsicInst.h>
#include <llvm/IR/Module.h>

namespace cyclecast {
namespace {

// The members of flang's descriptor as an LLVM structure, and values of its ISO_Fortran_binding.h.
constexpr unsigned bytes_member = 1, rank_member = 3, type_member = 4, attribute_member = 5;
constexpr std::int64_t last_integer_code = 24, float_code = 27, double_code = 28, record_code = 42;
constexpr std::int64_t allocatable_attribute = 2;

const llvm::DICompositeType* composite_of(const llvm::DIType* type, llvm::dwarf::Tag tag) {
  const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(type);
  return composite != nullptr && composite->getTag() == tag ? composite : nullptr;
}

llvm::Type* element_of(llvm::LLVMContext& context, std::int64_t bytes, bool is_real, bool is_integer) {
  if (is_real && bytes == 4) return llvm::Type::getFloatTy(context);
  if (is_real && bytes == 8) return llvm::Type::getDoubleTy(context);
  if (is_integer) return llvm::Type::getIntNTy(context, 8 * bytes);
  return llvm::ArrayType::get(llvm::Type::getInt8Ty(context), bytes);
}

// flang builds a descriptor as one value, stores that, and may copy it into a variable.
llvm::Value* built_value(llvm::Value* descriptor, int hops = 0) {
  constexpr int most_hops = 4;  // Variables may be copied back and forth.
  if (!llvm::isa<llvm::AllocaInst>(descriptor) || hops > most_hops) return nullptr;
  for (llvm::User* user : descriptor->users()) {
    if (auto* store = llvm::dyn_cast<llvm::StoreInst>(user);
        store != nullptr && store->getValueOperand()->getType()->isStructTy())
      return store->getValueOperand();
    auto* copy = llvm::dyn_cast<llvm::MemCpyInst>(user);
    if (copy == nullptr || copy->getRawDest() != descriptor) continue;
    if (llvm::Value* value = built_value(copy->getRawSource(), hops + 1)) return value;
  }
  return nullptr;
}

std::optional<std::int64_t> constant_member(llvm::Value* built, unsigned member) {
  const auto* constant = llvm::dyn_cast_or_null<llvm::ConstantInt>(llvm::FindInsertedValue(built, member));
  return constant == nullptr ? std::nullopt : std::optional(constant->getSExtValue());
}

// The descriptor of a derived type ends with the address of a table, whose symbol ends with the type's name.
const llvm::DICompositeType* record_in(llvm::Value* built, const llvm::Module& module, std::int64_t bytes) {
  const llvm::Value* table = llvm::FindInsertedValue(built, built->getType()->getStructNumElements() - 2);
  if (table == nullptr) return nullptr;
  llvm::DebugInfoFinder finder;
  finder.processModule(module);
  for (const llvm::DIType* type : finder.types()) {
    if (as_record(type) != nullptr && type->getName() == table->getName().rsplit("XdtX").second &&
        std::cmp_equal(type->getSizeInBits() / 8, bytes))
      return as_record(type);
  }
  return nullptr;
}

std::optional<ArrayShape> shape_of_built(llvm::Value* built, const llvm::Module& module) {
  const auto bytes = constant_member(built, bytes_member), rank = constant_member(built, rank_member),
             code = constant_member(built, type_member);
  if (!bytes || !rank || !code || *bytes <= 0) return std::nullopt;
  const auto* record = *code == record_code ? record_in(built, module, *bytes) : nullptr;
  if (*code == record_code && record == nullptr) return std::nullopt;
  const llvm::Value* data = llvm::FindInsertedValue(built, 0);
  const bool is_local_record =
      *rank == 0 && data != nullptr && llvm::isa<llvm::AllocaInst>(llvm::getUnderlyingObject(data));
  return ArrayShape{static_cast<int>(*rank),
                    element_of(module.getContext(), *bytes, *code == float_code || *code == double_code,
                               *code > 0 && *code <= last_integer_code),
                    record,
                    is_local_record || constant_member(built, attribute_member) == allocatable_attribute};
}

}  // namespace

const llvm::DICompositeType* as_record(const llvm::DIType* type) {
  return composite_of(type, llvm::dwarf::DW_TAG_structure_type);
}

const llvm::DICompositeType* as_described_array(const llvm::DIType* type) {
  const auto* array = composite_of(type, llvm::dwarf::DW_TAG_array_type);
  return array != nullptr && array->getRawDataLocation() != nullptr ? array : nullptr;
}

const llvm::DICompositeType* as_fixed_array(const llvm::DIType* type) {
  return as_described_array(type) != nullptr ? nullptr : composite_of(type, llvm::dwarf::DW_TAG_array_type);
}

const llvm::DIType* declared_type(llvm::Value* address) {
  if (const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(address)) {
    llvm::SmallVector<llvm::DIGlobalVariableExpression*> variables;
    global->getDebugInfo(variables);
    const bool is_common =
        variables.empty() || llvm::isa<llvm::DICommonBlock>(variables[0]->getVariable()->getScope());
    return is_common ? nullptr : variables[0]->getVariable()->getType();
  }
  const auto records = llvm::findDVRDeclares(address);
  return records.empty() ? nullptr : records.front()->getVariable()->getType();
}

std::optional<ArrayShape> shape_of(const llvm::DICompositeType& array) {
  const llvm::DIType* element = array.getBaseType();
  if (element == nullptr || element->getSizeInBits() == 0) return std::nullopt;
  const auto* basic = llvm::dyn_cast<llvm::DIBasicType>(element);
  const unsigned encoding = basic == nullptr ? 0 : basic->getEncoding();
  return ArrayShape{static_cast<int>(array.getElements().size()),
                    element_of(array.getContext(), static_cast<std::int64_t>(element->getSizeInBits() / 8),
                               encoding == llvm::dwarf::DW_ATE_float, encoding == llvm::dwarf::DW_ATE_signed),
                    as_record(element)};
}

std::optional<ArrayShape> shape_at(llvm::Value* descriptor, llvm::Instruction& user) {
  if (llvm::Value* built = built_value(descriptor)) return shape_of_built(built, *user.getModule());
  const auto* array = as_described_array(declared_type(descriptor));
  return array == nullptr ? std::nullopt : shape_of(*array);
}

}  // namespace cyclecast
