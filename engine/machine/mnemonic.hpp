// Single instructions, as a machine file names them: MNEMONIC[_imm|_load|_store|_mask][_BITS].
#pragma once

#include <compare>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/machine/target.hpp"

namespace cyclecast {

struct Mnemonic {
  enum class Form { any, immediate, load, store, mask };  // The last: its result is a mask register.

  std::string stem;  // In Intel's syntax on x86, and without a condition: "cmov".
  Form form = Form::any;
  int bits = 0;  // Of its widest register; 0 for any.

  [[nodiscard]] std::string name() const;
  // Also takes AT&T's "divl", which is "div_32". Nothing if LLVM knows no such instruction.
  [[nodiscard]] static std::optional<Mnemonic> named(std::string_view name, Isa isa);
  auto operator<=>(const Mnemonic&) const = default;
};

// Sorted.
[[nodiscard]] const std::vector<std::string>& mnemonic_stems(Isa isa);

// LLVM's part for the instruction sets that we read. Call it before looking up a target.
void initialise_llvm_targets();

}  // namespace cyclecast
