// Finds a number or a pointer within a value of a declared type.
#pragma once

#include "engine/frontend/prebuilt/declarations.hpp"

namespace cyclecast {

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
