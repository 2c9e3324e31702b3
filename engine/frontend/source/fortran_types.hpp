// What flang's IR says about the arrays that descriptors stand for.
#pragma once

#include <optional>

namespace llvm {
class DICompositeType;
class DIType;
class Instruction;
class Type;
class Value;
}  // namespace llvm

namespace cyclecast {

struct ArrayShape {
  int rank = 0;
  llvm::Type* element = nullptr;
  const llvm::DICompositeType* record = nullptr;  // Of a derived type.
  bool may_be_unallocated = false;  // Of a local allocatable array, or the members of a local object.
};

// Of the descriptor at this address, when `user` runs. Empty if its elements' size or type is left open.
[[nodiscard]] std::optional<ArrayShape> shape_at(llvm::Value* descriptor, llvm::Instruction& user);
// Of an array that has a descriptor.
[[nodiscard]] std::optional<ArrayShape> shape_of(const llvm::DICompositeType& array);

// Each gives null for any other type.
[[nodiscard]] const llvm::DICompositeType* as_record(const llvm::DIType* type);
[[nodiscard]] const llvm::DICompositeType* as_described_array(const llvm::DIType* type);
[[nodiscard]] const llvm::DICompositeType* as_fixed_array(const llvm::DIType* type);

// Of the variable at this address: an argument or a global. Null if nothing describes it.
[[nodiscard]] const llvm::DIType* declared_type(llvm::Value* address);

}  // namespace cyclecast
