// From LLVM's instructions to their effects. LLVM's tables give operands and control flow; what an
// instruction computes follows from its mnemonic.
#pragma once

#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>

#include <initializer_list>
#include <string_view>
#include <unordered_map>

#include "engine/frontend/binary/mc_target.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {

// The symbol that an instruction's displacement or immediate refers to.
struct SymbolReference {
  int symbol = -1;
  std::int64_t addend = 0;
  std::uint64_t address = 0, next_instruction = 0;
  bool through_table = false;  // The instruction loads the symbol's address from the global offset table.
};

struct Spelling {
  std::string mnemonic;
  std::string operands;  // Of one instruction with this opcode; on x86 in Intel's syntax, which names sizes.
};

// One instruction, as the code for each instruction set sees it.
struct InstructionView {
  const McTarget& mc;
  const llvm::MCInst& inst;
  const llvm::MCInstrDesc& description;
  std::string_view opcode;  // LLVM's name: "VADDPDYrm".
  const Spelling& spelling;
  SymbolReference reference;
  int vector_bytes = 0;  // Of an SVE register.

  [[nodiscard]] int operands() const { return int(inst.getNumOperands()); }
  [[nodiscard]] int results() const { return int(description.getNumDefs()); }
  [[nodiscard]] bool is_register(int operand) const;
  [[nodiscard]] Register whole(int operand) const;          // None for zero and special registers.
  [[nodiscard]] std::string_view name(int operand) const;   // LLVM's: "YMM3". Empty if no register.
  [[nodiscard]] std::int64_t immediate(int operand) const;  // 0 if it is none.
  [[nodiscard]] Sum value(int operand) const;               // Of a register or an immediate.
  // Lists every register but those among the operands [address_begin, address_end).
  void list_registers(Decoded& decoded, int address_begin = 0, int address_end = 0) const;
};

[[nodiscard]] bool is_any(std::string_view text, std::initializer_list<std::string_view> choices);
[[nodiscard]] Operations operations_of(InstructionKind kind, double lanes);
[[nodiscard]] constexpr std::int64_t power_of_two(std::int64_t exponent) {
  return std::int64_t(std::uint64_t{1} << (exponent & 63));
}
[[nodiscard]] constexpr std::uint64_t low_bits(std::int64_t count) {
  return std::uint64_t(power_of_two(count)) - 1;
}

constexpr int x86_address_operands = 5;  // Base, scale, index, displacement, segment.
// The first of them, or -1.
[[nodiscard]] int x86_address_operand(const InstructionView& view);
// LLVM keeps the constant of an Arm logical instruction as the architecture's N:immr:imms.
[[nodiscard]] std::int64_t logical_constant(std::int64_t encoded, bool wide);

void decode_x86(const InstructionView& view, Decoded& decoded);
void decode_aarch64(const InstructionView& view, Decoded& decoded);

class Decoder {
 public:
  explicit Decoder(const Target& target);

  [[nodiscard]] std::string print(const llvm::MCInst& inst, std::uint64_t address, bool intel = false);
  // Precondition: no operand is an expression. The caller sets the branch target and the callee.
  [[nodiscard]] Decoded decode(const llvm::MCInst& inst, std::string text, SymbolReference reference);

 private:
  const Spelling& x86_spelling(const llvm::MCInst& inst);

  Target target_;
  const McTarget& mc_;
  std::unique_ptr<llvm::MCInstPrinter> printer_, intel_printer_;
  std::unordered_map<unsigned, Spelling> spellings_;
};

}  // namespace cyclecast
