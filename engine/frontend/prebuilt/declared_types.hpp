// Finds a number or a pointer within a value of a declared type.
#pragma once

#include <llvm/DebugInfo/DWARF/DWARFDie.h>

#include "engine/program/kernel.hpp"

namespace cyclecast {

struct Declared {
  std::string name;
  ValueType type;
  int position = 0;                 // Of the argument that it is or belongs to, from 1.
  bool is_member = false;           // Of a struct, and so no element of an array.
  int record_bytes = 0;             // Of what a pointer points to, or an array holds ...
  ValueType element;                // ... and the first number in that.
  std::optional<Expression> value;  // Of a field of a Fortran descriptor, in the array's extents.
};

// Of a variable, member or type, without typedefs and qualifiers. Invalid for void.
[[nodiscard]] llvm::DWARFDie plain_type_of(llvm::DWARFDie entry);
[[nodiscard]] std::int64_t bytes_of_type(llvm::DWARFDie type);
[[nodiscard]] bool is_record(llvm::DWARFDie type);

struct DeclaredPart {
  Declared declared;
  llvm::DWARFDie target;  // What it points to.
};

[[nodiscard]] std::optional<DeclaredPart> part_at(llvm::DWARFDie type, std::int64_t offset, Declared whole);
// A pointer to values of this type.
[[nodiscard]] DeclaredPart address_of(llvm::DWARFDie type, Declared value);

}  // namespace cyclecast
