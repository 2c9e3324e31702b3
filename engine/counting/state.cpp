#include "engine/counting/state.hpp"

#include <algorithm>

namespace cyclecast::control {
namespace {

constexpr std::size_t most_words = 4096;  // Keeps the copying of states cheap.

void set(State& state, Slot flags, const Comparison& comparison) {
  state[flags] = comparison.left;
  state[flags + 1] = comparison.right;
  state[flags + 2] = comparison.how;
}

}  // namespace

void merge(State& state, const State& other) {
  state.resize(std::min(state.size(), other.size()));
  for (std::size_t index = 0; index < state.size(); ++index)
    state[index] = either(state[index], other[index]);
}

State Memory::entered(const Entry& entry) {
  State state(slots_);
  state[slot::zero] = exactly(0);
  state[slot::stack_pointer] = exactly(stack_start);
  for (const auto& [place, bits] : entry.registers) state[place] = exactly(bits);
  for (const auto& [address, bytes, bits] : entry.memory)
    write(state, address, 8 * bytes, exactly(bits), true);
  return state;
}

Value Memory::look_up(Value address, int bits) const {
  for (const Table& table : tables_) {
    const std::uint64_t offset = address.bits - table.address;
    if (address.is_known() && offset < table.bytes && offset % table.slot_bytes == table.member)
      return narrowed(exactly(table.first + offset / table.slot_bytes * table.step), bits);
  }
  return narrowed({}, bits);
}

Value Memory::load(const State& state, Value address, int bits) const {
  const auto word = address.is_known() ? words_.find(address.bits / 8) : words_.end();
  const int first_bit = 8 * int(address.bits % 8);
  Value value;
  if (word != words_.end() && word->second < state.size())
    value = {state[word->second].bits >> first_bit, state[word->second].known >> first_bit};
  if (address.is_known() && first_bit + bits > 64) {
    const Value rest = load(state, exactly(address.bits / 8 * 8 + 8), first_bit + bits - 64);
    value = {value.bits | rest.bits << (64 - first_bit), value.known | rest.known << (64 - first_bit)};
  }
  value = narrowed(value, bits);
  const Value listed = value.is_known() ? value : look_up(address, bits);
  return listed.is_known() ? listed : value;
}

void Memory::write(State& state, std::uint64_t address, int bits, Value value, bool may_add) {
  const int first_bit = 8 * int(address % 8);
  if (first_bit + bits > 64) {
    write(state, address / 8 * 8 + 8, first_bit + bits - 64,
          {value.bits >> (64 - first_bit), value.known >> (64 - first_bit)}, may_add);
  }
  const std::uint64_t part = low_bits(bits) << first_bit;
  auto word = words_.find(address / 8);
  if (word == words_.end()) {
    if (!may_add || (value.known & low_bits(bits)) == 0 || words_.size() == most_words) return;
    word = words_.emplace(address / 8, slots_ + words_.size()).first;
  }
  state.resize(std::max(state.size(), word->second + 1));
  Value& stored = state[word->second];
  stored = {(stored.bits & ~part) | (value.bits << first_bit & part),
            (stored.known & ~part) | (value.known << first_bit & part)};
}

void Memory::store(State& state, Value address, int bits, Value value, bool in_loop) {
  const bool on_stack = address.bits - (stack_start - region_bytes) < 2 * region_bytes;
  if (address.is_known())
    write(state, address.bits, bits, value, on_stack || (!in_loop && address.bits < first_array));
}

void Memory::apply(const Effect& effect, State& state, bool in_loop) {
  const Value a = state[effect.a], operand = value_of(effect.operand, state);
  switch (effect.op) {
    case Op::observe:
      break;
    case Op::forget:
      std::fill_n(state.begin() + effect.target, effect.detail, Value{});
      break;
    case Op::load:
      state[effect.target] = load(state, operand, effect.bits);
      break;
    case Op::look_up:
      state[effect.target] = look_up(operand, effect.bits);
      break;
    case Op::store:
      store(state, operand, effect.bits, a, in_loop);
      break;
    case Op::compare:
      set(state, effect.target,
          Comparison::of(a, operand, Relation(effect.detail), effect.bits, effect.lanes));
      break;
    case Op::compare_if: {
      const auto passes = comparison_in(state, slot::flags).passes(effect.test);
      set(state, effect.target,
          !passes   ? Comparison{}
          : *passes ? Comparison::of(a, operand, Relation::difference, effect.bits)
                    : Comparison::of(exactly(effect.detail), exactly(0), Relation::literal, effect.bits));
      break;
    }
    case Op::select: {
      const auto passes = comparison_in(state, slot::flags).passes(effect.test);
      state[effect.target] = narrowed(!passes ? either(a, operand) : *passes ? a : operand, effect.bits);
      break;
    }
    default:
      state[effect.target] = computed(effect.op, effect.bits, a, operand);
  }
}

}  // namespace cyclecast::control
