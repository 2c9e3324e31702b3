// What both readers produce: instructions in address order, each with its effects in terms of no particular
// instruction set.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/machine/port_model.hpp"
#include "engine/machine/target.hpp"
#include "engine/program/control.hpp"
#include "engine/program/machine_code.hpp"

namespace llvm {
class MCInst;
}

namespace cyclecast {

constexpr int most_instructions_per_file = 1'000'000;

// A whole architectural register, whatever part of it an instruction names.
using Register = int;

namespace reg {
constexpr Register none = -1, first_general = 0, stack_pointer = 31, first_vector = 32, first_mask = 64;
constexpr Register flags = 80;
// Stand-ins for the words that an instruction loads and stores, the second of each for pairs.
constexpr Register loaded = 81, loaded_second = 82, stored = 83, stored_second = 84;
constexpr Register carry = 85;  // To time x86 code, which can read and write it apart from the other flags.
constexpr int count = 86;

constexpr bool is_general(Register which) { return which >= first_general && which < first_vector; }
constexpr bool is_vector(Register which) { return which >= first_vector && which < first_mask; }
}  // namespace reg

// first * first_scale + second * second_scale + constant + the address of symbol
struct Sum {
  Register first = reg::none, second = reg::none;
  std::int64_t first_scale = 1, second_scale = 1, constant = 0;
  int symbol = -1;
};

// target = a (kind) b + addend. Extensions and truncations are taken to keep a value.
struct Assignment {
  enum class Kind { copy, product, choice, shift_right, mask };

  Register target = reg::none;
  Sum a;
  Kind kind = Kind::copy;
  Sum b, addend;
};

struct DecodedAccess {
  MemoryOperand operand;  // Without its motion, which depends on the loop.
  Sum address;
  int parts = 1;                      // Registers moved, or the lanes of a gather.
  bool general = false;               // To or from general registers.
  bool element_is_guess = false;      // As in movups, which compilers use for any type.
  Register written_back = reg::none;  // The base of a pre- or post-indexed access.
};

enum class Flow { next, call, branch, jump, computed_jump, leave, stop };

enum class OnNan { neither, branches, falls_through };

enum class Flags { all, carry, others };

struct Decoded {
  Instruction shown;
  std::shared_ptr<const llvm::MCInst> mc;  // Null for bytes that are no instruction.
  Flow flow = Flow::next;
  int target = -1;                // Of a jump or branch within its section: an index into the listing.
  OnNan on_nan = OnNan::neither;  // If a branch tests for nothing but unordered operands.

  InstructionClass type;  // Of what it does beyond its access; load or store if nothing.
  Mnemonic mnemonic;
  Flags flags_read = Flags::all, flags_written = Flags::all;  // If it reads or writes any.
  bool merges = false;                                        // It writes only a part of a general register.
  bool sums_lanes = false;                                    // Takes longer than its class.
  bool is_x87 = false;
  bool is_prefix = false;  // SVE's movprfx, which the core merges into the next instruction.
  BranchFusion fuses_from = BranchFusion::none;  // The least kind of fusion that joins it to a branch.
  std::vector<Register> reads, writes;           // As data: not the registers of its address.
  std::optional<DecodedAccess> access;
  std::vector<Assignment> assignments;  // Made at once. Other writes get a function of all that it reads.

  // The same exactly, for counting blocks.
  std::vector<control::Effect> effects;
  control::Test test = control::Test::unknown;  // Under which a branch is taken.
  control::Slot tested_flags = control::slot::flags, callee_slot = control::slot::zero;
  control::Operand copied_bytes;  // By a repeated string instruction.

  int line = 0;  // In assembly text, as is the label.
  std::string label;
};

struct Symbol {
  std::string name;
  bool literal = false;  // Read-only data, or an entry of the global offset table.
  std::uint64_t address = 0;
};

struct NamedRange {
  std::string name;
  int begin = 0, end = 0;
  std::uint64_t address = 0;
};

struct Listing {
  Target target;
  std::vector<Decoded> instructions;
  std::vector<Symbol> symbols;
  std::vector<NamedRange> functions, regions;
  std::map<std::string, std::uint64_t, std::less<>> addresses;  // Made up for an object's symbols.
};

struct BlockLayout {
  int falls_to = -1;  // The successor that needs no taken branch.
  bool guards_errno = false;
};

struct LoopCode {
  std::vector<int> instructions;  // Indices into the listing, parallel to MachineLoop::instructions.
  std::vector<BlockLayout> blocks;
};

struct DecodedCode {
  Listing listing;
  std::vector<LoopCode> loops;                        // Parallel to MachineCode::loops.
  std::map<std::string, int> function_bodies;         // By symbol: an index into the loops.
  std::map<std::string, control::Function> outlines;  // By symbol: blocks and loops, without their effects.
};

[[nodiscard]] MachineCode find_loops(Listing listing);

}  // namespace cyclecast
