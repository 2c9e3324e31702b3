// Assembly text for the loops that time a core, so that no compiler decides what is measured.
#pragma once

#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include "engine/machine/port_model.hpp"
#include "engine/machine/target.hpp"
#include "validation/port_model/everyday_instructions.hpp"

namespace cyclecast {

// Byte offsets into the data that every loop is given.
namespace probe_data {
constexpr int doubles = 0, floats = 256;  // Values near 1 with a full mantissa, which dividers find hard.
constexpr int narrow_indices = 512, wide_indices = 768;
constexpr int cell = 1024;    // For values that pass through memory.
constexpr int cursor = 1088;  // Into the coin tosses; it lasts from call to call.
constexpr int zero = 1152;
// No load shares its low 12 bits with a store.
constexpr int streams = 2048, stream_distance = 4096 + 576;
constexpr int arguments = 32768, argument_bytes = 4096;  // Of math functions.
constexpr int tosses = 65536, toss_bytes = 1 << 19;      // Floats of a random sign.
constexpr std::size_t size = tosses + toss_bytes;
}  // namespace probe_data

struct Extensions {
  bool avx = false, avx2 = false, fma = false, sve = false;
};

// Each function gives one or more lines. Vector registers are numbered from 0 to registers() - 1.
class InstructionSet {
 public:
  static constexpr int constant = -1;  // A register that no loop writes.

  virtual ~InstructionSet() = default;

  [[nodiscard]] virtual std::vector<int> widths() const = 0;  // Scalar first.
  [[nodiscard]] virtual int registers() const = 0;

  // target = a (type) b. Two-operand forms read the target for `a`. Empty if there is no such instruction.
  [[nodiscard]] virtual std::string compute(const InstructionClass& type, int target, int a, int b) const = 0;
  // A load or a store of register `which`: the `element`th of its size from a byte offset.
  [[nodiscard]] virtual std::string access(const InstructionClass& type, int which, int offset,
                                           int element) const = 0;

  [[nodiscard]] virtual std::string light_mix() const = 0;      // Leaves every port time to spare.
  [[nodiscard]] virtual std::string renamed_mix() const = 0;    // Needs hardly a port.
  [[nodiscard]] virtual std::string integer_sum() const = 0;    // Of constants.
  [[nodiscard]] virtual std::string indexed_chase() const = 0;  // Loads its own index, which is zero.
  [[nodiscard]] virtual std::string atomic_sum() const = 0;     // Into the cell; empty if it takes a loop.
  [[nodiscard]] virtual std::vector<EverydayInstruction> everyday() const = 0;
  [[nodiscard]] virtual std::string integer_reload() const = 0;  // Increments the cell.
  [[nodiscard]] virtual std::string tossed_branch() const = 0;

  // void name(uint64_t trips, void* data): a loop round `body`, with registers filled in that precision.
  [[nodiscard]] virtual std::string loop(const std::string& name, const InstructionClass& type,
                                         const std::string& body) const = 0;
  // The same round a call for each of the arguments. If `chained`, each waits for the result before it.
  [[nodiscard]] virtual std::string call_loop(const std::string& name, const InstructionClass& type,
                                              const std::string& callee, bool chained) const = 0;
  // What the vector ABI puts before a function's parameters: "_ZGVdN4". Empty if it has no such form.
  [[nodiscard]] virtual std::string vector_prefix(const InstructionClass& type) const = 0;
};

[[nodiscard]] constexpr int element_bytes(const InstructionClass& type) {
  return type.precision == Precision::f32 ? 4 : 8;
}
[[nodiscard]] constexpr int operand_bytes(const InstructionClass& type) {
  return type.bits == InstructionClass::scalar ? element_bytes(type) : type.bits / 8;
}

[[nodiscard]] std::unique_ptr<InstructionSet> x86_instructions(int vector_bits, Extensions extensions);
[[nodiscard]] std::unique_ptr<InstructionSet> aarch64_instructions(int vector_bits, Extensions extensions);

}  // namespace cyclecast
