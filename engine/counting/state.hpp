// Registers and memory at one point of the code.
#pragma once

#include <unordered_map>
#include <vector>

#include "engine/counting/starting_point.hpp"
#include "engine/counting/values.hpp"

namespace cyclecast::control {

// The skeleton's slots, then words of memory. Those past its end are unknown.
using State = std::vector<Value>;

[[nodiscard]] inline Value value_of(const Operand& operand, const State& state) {
  const Value b = state[operand.b];
  if (operand.scale == 1 && operand.constant == 0) return b;
  // The low bits of a sum or product follow from the low bits of its parts.
  const std::uint64_t known = b.known & ~(b.known + 1);
  return {(b.bits * operand.scale + operand.constant) & known, known};
}

[[nodiscard]] inline Comparison comparison_in(const State& state, Slot flags) {
  return {state[flags], state[flags + 1], state[flags + 2]};
}

// Keeps what both say.
void merge(State& state, const State& other);

// Numbers the words of memory, for all states of one analysis.
class Memory {
 public:
  Memory(const Skeleton& skeleton, const Entry& entry) : slots_(skeleton.slots), tables_(entry.tables) {}

  [[nodiscard]] State entered(const Entry& entry);
  [[nodiscard]] Value load(const State& state, Value address, int bits) const;
  // `in_loop`: beyond the stack, such a store fills an array, and is worth no new word.
  void store(State& state, Value address, int bits, Value value, bool in_loop);
  // Precondition: it is no call.
  void apply(const Effect& effect, State& state, bool in_loop);

 private:
  [[nodiscard]] Value look_up(Value address, int bits) const;
  void write(State& state, std::uint64_t address, int bits, Value value, bool may_add);

  std::size_t slots_;
  const std::vector<Table>& tables_;
  std::unordered_map<std::uint64_t, std::size_t> words_;
};

}  // namespace cyclecast::control
