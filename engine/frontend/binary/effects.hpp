// Exactly what an instruction does to integers. What it does not spell out, it makes unknown.
#pragma once

#include "engine/frontend/binary/decoder.hpp"

namespace cyclecast {

// Both fill the instruction's effects and its branch's test. Precondition: the rest of it is decoded.
void describe_x86_effects(const InstructionView& view, Decoded& decoded);
void describe_aarch64_effects(const InstructionView& view, Decoded& decoded);

// Appends effects; each method returns its target, or a temporary if it is given none.
class EffectWriter {
 public:
  using Slot = control::Slot;
  using Operand = control::Operand;

  explicit EffectWriter(Decoded& decoded) : decoded_(decoded) {}

  static Operand number(std::int64_t value) { return {.constant = value}; }
  static Operand negated(Operand operand);
  static Slot general(Register which) { return reg::is_general(which) ? Slot(which) : control::slot::zero; }
  static Slot whole(Register general_or_mask);
  static Slot lane(Register vector, int number);

  Slot put(control::Op op, int bits, Slot target, Slot a, Operand operand = {});
  Slot make(control::Op op, int bits, Slot a, Operand operand = {}) {
    return put(op, bits, temporary(), a, operand);
  }
  Slot copy(int bits, Slot target, Operand value) {
    return put(control::Op::bit_or, bits, target, control::slot::zero, value);
  }
  Slot held(Operand value);
  Slot select(int bits, Slot target, control::Test test, Slot chosen, Operand otherwise);
  void compare(int bits, Slot left, Operand right, control::Relation relation = control::Relation::difference,
               Slot flags = control::slot::flags);
  // Replaces `bits` of the target, from `first_bit` up, by the lowest of `value`.
  void insert(Slot target, Slot value, int first_bit, int bits);
  void forget(Slot target, int count = 1);
  void load_vector(Register vector, Operand address, int bytes);
  void store_vector(Register vector, Operand address, int bytes);
  void copy_vector(Register target, Register source, int bytes);
  void clear_lanes(Register vector, int first);
  // For an instruction that is not followed: all that it writes, in registers and at `address`.
  void forget_results(Operand address);

  [[nodiscard]] control::Effect& last() { return decoded_.effects.back(); }

 private:
  Slot temporary();

  Decoded& decoded_;
  int temporaries_ = 0;
};

}  // namespace cyclecast
