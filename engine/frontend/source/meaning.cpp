// Names for places, from debug information.
#include <llvm/Analysis/ValueTracking.h>
#include <llvm/BinaryFormat/Dwarf.h>
#include <llvm/Demangle/Demangle.h>
#include <llvm/IR/DebugInfo.h>
#include <llvm/IR/DebugProgramInstruction.h>
#include <llvm/IR/Instructions.h>
#include <llvm/IR/Module.h>

#include <algorithm>

#include "engine/frontend/source/ir.hpp"
#include "engine/frontend/source/places.hpp"

namespace cyclecast {
namespace {

// A value on the way from a root to a place.
struct Cursor {
  Meaning meaning;
  const llvm::DIType* type = nullptr;
  bool is_address = false;  // The value points to something of `type`.
  bool starts_vector = false;
};

const llvm::DIType* unqualified(const llvm::DIType* type) {
  while (const auto* derived = llvm::dyn_cast_or_null<llvm::DIDerivedType>(type)) {
    const auto tag = derived->getTag();
    if (tag == llvm::dwarf::DW_TAG_pointer_type || tag == llvm::dwarf::DW_TAG_reference_type ||
        tag == llvm::dwarf::DW_TAG_rvalue_reference_type) {
      break;
    }
    type = derived->getBaseType();
  }
  return type;
}

const llvm::DIType* pointee(const llvm::DIType* type) {
  const auto* pointer = llvm::dyn_cast_or_null<llvm::DIDerivedType>(unqualified(type));
  return pointer == nullptr ? nullptr : pointer->getBaseType();
}

std::int64_t bytes_of(const llvm::DIType* type) {
  type = unqualified(type);
  return type == nullptr ? 0 : static_cast<std::int64_t>(type->getSizeInBits() / 8);
}

const llvm::DIDerivedType* member_at(const llvm::DICompositeType& record, std::int64_t offset) {
  const llvm::DIDerivedType* found = nullptr;
  for (const auto* element : record.getElements()) {
    const auto* member = llvm::dyn_cast<llvm::DIDerivedType>(element);
    if (member == nullptr || member->isStaticMember()) continue;
    if (member->getTag() != llvm::dwarf::DW_TAG_member && member->getTag() != llvm::dwarf::DW_TAG_inheritance)
      continue;
    const auto start = static_cast<std::int64_t>(member->getOffsetInBits() / 8);
    // Empty bases share their offset with the member that follows.
    const bool later = found == nullptr || member->getOffsetInBits() > found->getOffsetInBits() ||
                       bytes_of(member) > bytes_of(found);
    if (start <= offset && later) found = member;
  }
  return found;
}

void append_member(std::string& name, llvm::StringRef member) {
  if (member == "_M_extent_value") member = "size";  // Of a std::span.
  if (member == "_M_size") member = "size";          // Of a std::valarray.
  if (member == "_M_string_length") member = "size";
  if (member.empty() || member.starts_with("_M_") || member.starts_with("__")) return;
  name = name == "this" || name.empty() ? member.str() : name + "." + member.str();
}

// Descends from an object of the cursor's type to the scalar `offset` bytes into it.
Cursor scalar_at(const Cursor& cursor, std::int64_t offset) {
  Meaning meaning{cursor.meaning.name};
  const llvm::DIType* type = unqualified(cursor.type);
  const auto index_by = [&](std::int64_t bytes) {
    meaning.name += "[" + std::to_string(offset / bytes) + "]";
    meaning.is_member = false;
    offset %= bytes;
  };
  bool starts_vector = false;
  if (const auto bytes = bytes_of(type);
      bytes > 0 && (offset >= bytes || offset < 0 || cursor.starts_vector)) {
    const auto* composite = llvm::dyn_cast<llvm::DICompositeType>(type);
    if (composite == nullptr || composite->getRawDataLocation() == nullptr) index_by(bytes);
  }
  while (const auto* composite = llvm::dyn_cast_or_null<llvm::DICompositeType>(type)) {
    if (composite->getRawDataLocation() != nullptr) {
      return {{meaning.name, Meaning::Role::descriptor, true, offset,
               static_cast<int>(composite->getElements().size()),
               static_cast<int>(bytes_of(composite->getBaseType()))},
              composite->getBaseType(),
              true};
    }
    if (composite->getTag() == llvm::dwarf::DW_TAG_array_type) {
      index_by(std::max<std::int64_t>(1, bytes_of(composite->getBaseType())));
      type = unqualified(composite->getBaseType());
      continue;
    }
    const auto* member = member_at(*composite, offset);
    if (member == nullptr) break;
    const auto start = static_cast<std::int64_t>(member->getOffsetInBits() / 8);
    type = unqualified(member->getBaseType());
    if (member->getName() == "_M_finish" || member->getName() == "__end_") {
      return {{meaning.name, Meaning::Role::vector_end, true, start, 0,
               static_cast<int>(bytes_of(pointee(type)))}};
    }
    starts_vector = member->getName() == "_M_start" || member->getName() == "__begin_";
    append_member(meaning.name, member->getName());
    meaning.is_member = true;
    offset -= start;
  }
  if (offset != 0) meaning.name += "+" + std::to_string(offset);
  return {meaning, type, false, starts_vector};
}

// Parameters before locals, and the function's own before those of what it inlined.
auto rank_of(const llvm::DbgVariableRecord* record) {
  const llvm::DILocalVariable* variable = record->getVariable();
  return std::tuple(is_system_header(variable->getFilename()),
                    record->getDebugLoc().getInlinedAt() != nullptr, !variable->isParameter(),
                    variable->getLine());
}

const llvm::DbgVariableRecord* record_of(llvm::Value* value) {
  llvm::SmallVector<llvm::DbgVariableRecord*> records;
  if (!llvm::isa<llvm::Constant>(value)) llvm::findDbgUsers(value, records);
  llvm::erase_if(records, [](const auto* record) {
    const auto* expression = record->getExpression();
    const bool computed = expression->isComplex() && !expression->startsWithDeref();
    return computed || record->getVariable()->getName().empty() ||
           record->getVariable()->getName().starts_with(".");
  });
  if (records.empty()) {
    // A bool is widened before it is stored.
    const auto widened =
        llvm::find_if(value->users(), [](const auto* user) { return llvm::isa<llvm::ZExtInst>(user); });
    return widened == value->user_end() ? nullptr : record_of(*widened);
  }
  return *std::ranges::min_element(records, {}, rank_of);
}

// Of a value and its casts, the one with the best name. Null if none has any.
llvm::Value* best_named(llvm::Value* value) {
  llvm::Value* best = record_of(value) == nullptr ? nullptr : value;
  if (!llvm::isa<llvm::Instruction>(value)) return best;
  for (llvm::User* user : value->users()) {
    llvm::Value* cast =
        llvm::isa<llvm::TruncInst, llvm::SExtInst, llvm::ZExtInst>(user) ? best_named(user) : nullptr;
    if (cast != nullptr && (best == nullptr || rank_of(record_of(cast)) < rank_of(record_of(best))))
      best = cast;
  }
  return best;
}

// For a parameter of the library's: the object that the user's line declares, as in vector<int>
// x(atoi(text)).
std::string container_size_name(const llvm::DbgVariableRecord& record) {
  const llvm::DILocation* call = record.getDebugLoc().get();
  while (call->getInlinedAt() != nullptr && is_system_header(call->getFilename()))
    call = call->getInlinedAt();
  for (const auto* node : call->getScope()->getSubprogram()->getRetainedNodes()) {
    const auto* variable = llvm::dyn_cast<llvm::DILocalVariable>(node);
    if (variable != nullptr && variable->getLine() == call->getLine() &&
        llvm::isa_and_present<llvm::DICompositeType>(unqualified(variable->getType())))
      return variable->getName().str() + ".size";
  }
  return "";
}

// For a global that another file defines. flang spells a module's variable _QM<module>E<name>.
Cursor undescribed_global(const llvm::GlobalVariable& global) {
  const auto symbol = global.getName();
  return {
      {symbol.starts_with("_Q") ? symbol.rsplit('E').second.str() : llvm::demangle(symbol)}, nullptr, true};
}

// Moves `offset` into the variable that holds it, since a COMMON block is one global with several.
Cursor global_cursor(const llvm::GlobalVariable& global, std::int64_t& offset) {
  llvm::SmallVector<llvm::DIGlobalVariableExpression*> variables;
  global.getDebugInfo(variables);
  Cursor cursor = undescribed_global(global);
  std::int64_t chosen = 0;
  for (const auto* variable : variables) {
    std::int64_t start = 0;
    variable->getExpression()->extractIfOffset(start);
    if (start > offset || start < chosen) continue;
    chosen = start;
    cursor = {{variable->getVariable()->getName().str()}, variable->getVariable()->getType(), true};
  }
  offset -= chosen;
  return cursor;
}

Cursor root_cursor(llvm::Value* root) {
  const auto* record = record_of(root);
  if (record == nullptr) {
    const auto* argument = llvm::dyn_cast<llvm::Argument>(root);
    return {{argument != nullptr ? "argument" + std::to_string(argument->getArgNo() + 1) : "temporary"}};
  }
  const Cursor cursor{{record->getVariable()->getName().str()},
                      record->getVariable()->getType(),
                      record->isDbgDeclare() || record->getExpression()->startsWithDeref()};
  if (cursor.is_address) return cursor;
  // A small object passed by value arrives in pieces.
  const auto piece = record->getExpression()->getFragmentInfo();
  return scalar_at(cursor, piece ? static_cast<std::int64_t>(piece->OffsetInBits / 8) : 0);
}

// The rank of a Fortran array descriptor of this type, else 0.
int descriptor_rank(const llvm::Type* type) {
  constexpr unsigned dimensions_field = 7;  // Of flang's CFI_cdesc_t.
  if (!type->isStructTy() || type->getStructNumElements() <= dimensions_field) return 0;
  const auto* dimensions = type->getStructElementType(dimensions_field);
  const bool fits = dimensions->isArrayTy() && dimensions->getArrayElementType()->isArrayTy();
  return fits ? static_cast<int>(dimensions->getArrayNumElements()) : 0;
}

// Of a contiguous argument of assumed shape, flang describes only the elements, and not the descriptor.
std::optional<Cursor> field_of_contiguous(const Place& place) {
  auto* argument = llvm::dyn_cast<llvm::Argument>(place.root);
  if (argument == nullptr || place.offsets.empty() || record_of(argument) != nullptr) return std::nullopt;
  for (llvm::User* user : original_of(*argument->getParent()).getArg(argument->getArgNo())->users()) {
    auto* field = llvm::dyn_cast<llvm::GetElementPtrInst>(user);
    if (field == nullptr || !field->hasAllZeroIndices() || !field->hasOneUse()) continue;
    const int rank = descriptor_rank(field->getSourceElementType());
    const auto* record = rank > 0 ? record_of(field->user_back()) : nullptr;
    const auto* array =
        record == nullptr ? nullptr : llvm::dyn_cast<llvm::DICompositeType>(record->getVariable()->getType());
    if (array == nullptr) continue;
    return Cursor{{record->getVariable()->getName().str(), Meaning::Role::descriptor, true,
                   place.offsets.front(), rank, static_cast<int>(bytes_of(array->getBaseType()))},
                  array->getBaseType(),
                  true};
  }
  return std::nullopt;
}

// A contained procedure starts by loading the addresses of its host's variables from the static chain.
llvm::Value* host_variable_at(const Place& place) {
  auto* chain = llvm::dyn_cast<llvm::Argument>(place.root);
  if (chain == nullptr || !chain->hasNestAttr() || place.offsets.empty()) return nullptr;
  for (llvm::Instruction& instruction : chain->getParent()->getEntryBlock()) {
    auto* load = llvm::dyn_cast<llvm::LoadInst>(&instruction);
    std::int64_t offset = 0;
    if (load != nullptr && record_of(load) != nullptr &&
        llvm::GetPointerBaseWithConstantOffset(load->getPointerOperand(), offset, load->getDataLayout()) ==
            chain &&
        offset == place.offsets.front())
      return load;
  }
  return nullptr;
}

}  // namespace

Meaning meaning_of(const Place& place) {
  if (llvm::Value* variable = host_variable_at(place))
    return meaning_of({variable, {place.offsets.begin() + 1, place.offsets.end()}});
  auto offsets = place.offsets;
  std::int64_t no_offset = 0;
  const auto* global = llvm::dyn_cast<llvm::GlobalVariable>(place.root);
  Cursor cursor = global != nullptr ? global_cursor(*global, offsets.empty() ? no_offset : offsets.front())
                                    : root_cursor(place.root);
  if (global != nullptr && offsets.size() == 1 && global->getName().starts_with("_Q") &&
      cursor.type == nullptr) {
    if (const int rank = descriptor_rank(global->getValueType())) {
      return {cursor.meaning.name, Meaning::Role::descriptor, true, offsets.front(), rank};
    }
  }
  if (const auto field = field_of_contiguous(place)) {
    cursor = *field;
    offsets.erase(offsets.begin());
  }
  for (const auto offset : offsets) {
    if (!cursor.is_address) cursor.type = pointee(cursor.type);
    cursor = scalar_at(cursor, offset);
  }
  // Of an object that was split into registers, one field does not lead to the others.
  if (place.offsets.empty()) cursor.meaning.role = Meaning::Role::plain;
  return cursor.meaning;
}

std::string variable_name(llvm::Value* value) {
  llvm::Value* named = best_named(value);
  if (named == nullptr) return "";
  const llvm::DbgVariableRecord& record = *record_of(named);
  if (value->getType()->isIntegerTy() && is_system_header(record.getVariable()->getFilename()))
    return container_size_name(record);
  return root_cursor(named).meaning.name;
}

}  // namespace cyclecast
