// What debug information says of the values that a function takes from its caller.
#pragma once

#include <optional>

#include "engine/frontend/binary/debug_info.hpp"
#include "engine/frontend/prebuilt/declared_types.hpp"
#include "engine/program/control.hpp"
#include "engine/program/kernel.hpp"

namespace cyclecast {

// Refers to the debug information.
class Declarations {
 public:
  // `is_clone`: a compiler derived it from a function of the source, and may have changed its arguments.
  Declarations(DebugInfo& debug, const ElfFunction& function, bool is_clone, Isa isa,
               const control::Convention& convention);

  [[nodiscard]] bool empty() const { return !function_.isValid(); }
  // A home's argument counts the registers for integers, and then the words on the stack.
  [[nodiscard]] std::optional<Declared> at(const Home& home) const;

 private:
  struct Word {
    llvm::DWARFDie parameter;
    int position = 0;
    std::int64_t offset = 0;  // In a struct.
    bool is_address = false;  // Of the declared value.
  };

  void place_by_convention(const std::vector<llvm::DWARFDie>& parameters, Isa isa, int registers,
                           std::uint64_t entry);
  void place_by_location(const std::vector<llvm::DWARFDie>& parameters, Isa isa, std::uint64_t entry);

  DebugInfo& debug_;
  llvm::DWARFDie function_;
  bool is_fortran_ = false;
  std::map<int, Word> words_;
  mutable std::map<std::string, llvm::DWARFDie> globals_;
};

}  // namespace cyclecast
