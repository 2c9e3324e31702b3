#include "engine/frontend/binary/effects.hpp"

#include <algorithm>

namespace cyclecast {

using control::Op;
using control::Operand;
using control::Slot;

Operand EffectWriter::negated(Operand operand) {
  return {operand.b, std::int64_t(0 - std::uint64_t(operand.scale)),
          std::int64_t(0 - std::uint64_t(operand.constant))};
}

Slot EffectWriter::whole(Register general_or_mask) {
  return reg::is_general(general_or_mask) ? general_or_mask
                                          : control::slot::first_mask + general_or_mask - reg::first_mask;
}

Slot EffectWriter::lane(Register vector, int number) {
  return control::slot::first_lane + (vector - reg::first_vector) * control::slot::lanes_per_vector + number;
}

// They take turns, so one lasts until all the others have been made.
Slot EffectWriter::temporary() {
  using namespace control::slot;
  return first_temporary + temporaries_++ % (first_lane - first_temporary);
}

Slot EffectWriter::put(Op op, int bits, Slot target, Slot a, Operand operand) {
  if (target == control::slot::zero && op != Op::store) target = temporary();
  decoded_.effects.push_back({op, std::uint8_t(bits), target, a, operand});
  return target;
}

Slot EffectWriter::held(Operand value) {
  return value.scale == 1 && value.constant == 0 ? value.b : copy(64, temporary(), value);
}

Slot EffectWriter::select(int bits, Slot target, control::Test test, Slot chosen, Operand otherwise) {
  target = put(Op::select, bits, target, chosen, otherwise);
  last().test = test;
  return target;
}

void EffectWriter::compare(int bits, Slot left, Operand right, control::Relation relation, Slot flags) {
  put(Op::compare, bits, flags, left, right);
  last().detail = std::uint8_t(relation);
}

void EffectWriter::insert(Slot target, Slot value, int first_bit, int bits) {
  if (bits >= 64) {
    copy(64, target, {value});
    return;
  }
  const Slot part = make(Op::bit_and, 64, value, number(std::int64_t(low_bits(bits))));
  if (first_bit > 0) put(Op::shift_left, 64, part, part, number(first_bit));
  put(Op::bit_and, 64, target, target, number(std::int64_t(~(low_bits(bits) << first_bit))));
  put(Op::bit_or, 64, target, target, {part});
}

void EffectWriter::forget(Slot target, int count) {
  put(Op::forget, 64, target, control::slot::zero);
  last().detail = std::uint8_t(count);
}

void EffectWriter::load_vector(Register vector, Operand address, int bytes) {
  const int lanes = std::clamp(bytes / 8, 1, control::slot::lanes_per_vector);
  for (int index = 0; index < lanes; ++index, address.constant += 8)
    put(Op::load, std::min(64, 8 * bytes), lane(vector, index), control::slot::zero, address);
  clear_lanes(vector, lanes);
}

void EffectWriter::store_vector(Register vector, Operand address, int bytes) {
  const int lanes = std::clamp(bytes / 8, 1, control::slot::lanes_per_vector);
  for (int index = 0; index < lanes; ++index, address.constant += 8)
    put(Op::store, std::min(64, 8 * bytes), control::slot::zero, lane(vector, index), address);
}

void EffectWriter::copy_vector(Register target, Register source, int bytes) {
  for (int index = 0; index < bytes / 8; ++index) copy(64, lane(target, index), {lane(source, index)});
  clear_lanes(target, bytes / 8);
}

void EffectWriter::clear_lanes(Register vector, int first) {
  for (int index = first; index < control::slot::lanes_per_vector; ++index)
    copy(64, lane(vector, index), number(0));
}

void EffectWriter::forget_results(Operand address) {
  if (decoded_.access && decoded_.access->operand.stores && !decoded_.access->operand.gathers) {
    const Slot unknown = control::slot::own_flags;
    forget(unknown);
    for (int left = decoded_.access->operand.bytes; left > 0; left -= 8, address.constant += 8)
      put(Op::store, 8 * std::min(left, 8), control::slot::zero, unknown, address);
  }
  for (const Register written : decoded_.writes) {
    if (!reg::is_vector(written) && written < reg::flags) forget(whole(written));
    if (reg::is_vector(written)) forget(lane(written, 0), control::slot::lanes_per_vector);
    if (written == reg::flags) forget(control::slot::flags, 3);
  }
}

}  // namespace cyclecast
