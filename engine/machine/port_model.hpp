// What a machine file says about one core, on top of LLVM's scheduling model: its [core] table.
#pragma once

#include <compare>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/machine/mnemonic.hpp"
#include "engine/support/settings.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

// An instruction with a memory operand is a load or a store plus one of the other kinds.
enum class InstructionKind {
  load,
  store,
  indexed_load,   // Corrects the latency of a load into a general register whose address has an index.
  indexed_store,  // Corrects a store whose address has an index register.
  masked_store,   // With the mask in a vector register; a mask register costs nothing extra.
  gather,
  scatter,
  add,
  multiply,
  fma,
  divide,
  sqrt,
  estimate,  // Of a reciprocal or a reciprocal root.
  minmax,
  compare,
  blend,
  logic,
  shuffle,  // Within 128-bit lanes.
  permute,  // Across them.
  convert,
  move,
  address,  // x86's lea.
  nop,
  atomic,  // An update of memory that no other core can come between.
  any,     // In a correction: every instruction that no other entry says more about.
  other
};

enum class Precision { any, integer, f32, f64 };

// Spelt kind[_precision][_width]: "divide", "load_256", "sqrt_f64_scalar", "multiply_int".
struct InstructionClass {
  static constexpr int any_width = -1, scalar = 0;

  InstructionKind kind = InstructionKind::other;
  Precision precision = Precision::any;
  int bits = any_width;

  [[nodiscard]] std::string name() const;
  [[nodiscard]] static std::optional<InstructionClass> named(std::string_view name);
  auto operator<=>(const InstructionClass&) const = default;
};

struct PortDemand {
  std::vector<std::string> on;  // Any one of these ports, or of the ports in these groups.
  Cycles busy{1};

  bool operator==(const PortDemand&) const = default;
};

// What is absent stays as LLVM has it.
struct Correction {
  std::optional<std::vector<PortDemand>> ports;
  std::optional<Cycles> throughput;  // Per instruction, in a stream of independent ones. Rescales the ports.
  std::optional<Cycles> latency;
  std::optional<double> slots;  // Of the issue width.
  std::optional<Cycles>
      burst_stalls_loads;  // Replaces the next for a store that follows another with no load between.
  std::optional<Cycles> stalls_loads;  // How long no vector load can reach L1: for a store, or if an integer
                                       // load follows this load.
  std::optional<Cycles> slowest;       // Its latency with the worst operands; its throughput grows alike.
  std::optional<bool> waits_for_destination;  // Although it overwrites all of it.

  // What `entry` says replaces what this one does. Its ports also hide this one's throughput.
  void refine_with(const Correction& entry);

  bool operator==(const Correction&) const = default;
};

struct CallPrice {
  Cycles throughput;  // Per call, when calls are independent.
  Cycles latency;     // From the argument to the result.

  bool operator==(const CallPrice&) const = default;
};

// Which instructions share an issue slot with the conditional branch after them.
enum class BranchFusion { none, compare, arithmetic };

// Which memory operands with an index register take an issue slot of their own.
enum class IndexedSlot { never, three_operands, always };

struct PortModel {
  int issue_width = 0;       // Fused slots per cycle. 0, here and for the window: LLVM's.
  int fetch_width = 0;       // Optional: slots per cycle from the front end, up to the next taken branch.
  int loop_buffer = 0;       // The slots of the longest loop that needs no fetching.
  int integer_units = 0;     // Optional: those that can add, where LLVM knows fewer.
  int window = 0;            // Slots between issue and retirement.
  int scheduler = 0;         // Floating-point and vector operations that can wait for their operands.
  int scheduler_queue = 0;   // More of them that can wait in order before the scheduler.
  int vector_registers = 0;  // Results of theirs that can be in flight; 0: as many as the window holds.
  BranchFusion branch_fusion = BranchFusion::compare;
  IndexedSlot indexed_slot = IndexedSlot::never;
  bool stores_overlap = true;  // False: stores count in T_nOL.
  Cycles taken_branch{1};      // The least time from one to the next.
  std::optional<Cycles> misprediction;
  std::optional<Cycles> store_forwarding;          // From a stored value to the same value loaded again.
  std::optional<Cycles> integer_store_forwarding;  // The same in general registers.
  std::optional<Cycles> failed_store_forwarding;   // The same when no one store holds all that is loaded.
  std::map<std::string, int> extra_ports;          // Units that LLVM does not know, and how many of each.
  std::map<InstructionClass, Correction> instructions;
  std::map<Mnemonic, Correction> mnemonics;
  std::map<std::string, CallPrice> calls;  // "exp", "expf"; vector forms with their width: "exp_256".

  // Field by field, the entry that says most about `exact` wins; a width says more than a precision.

  [[nodiscard]] Correction correction(const InstructionClass& exact) const;
  // Likewise, on top of `of_class`. A form says more than a width.
  [[nodiscard]] Correction correction(const Mnemonic& exact, Correction of_class) const;
  // Of a plain load or store, which entries for other forms of its mnemonic do not concern.
  [[nodiscard]] Correction correction_of_form(const Mnemonic& exact) const;

  bool operator==(const PortModel&) const = default;
};

[[nodiscard]] PortModel read_port_model(const Setting& core, Isa isa);
// The [core] table and its sub-tables, as commented TOML that read_port_model accepts.
[[nodiscard]] std::string port_model_toml(const PortModel& model);

}  // namespace cyclecast
