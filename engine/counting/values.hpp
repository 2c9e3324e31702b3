// Integers of which only some bits may be known, and what effects and tests make of them.
#pragma once

#include <cstdint>
#include <optional>

#include "engine/program/control.hpp"

namespace cyclecast::control {

constexpr std::uint64_t all_bits = ~std::uint64_t{0};

struct Value {
  std::uint64_t bits = 0, known = 0;  // Unknown bits are zero.

  [[nodiscard]] bool is_known() const { return known == all_bits; }
  bool operator==(const Value&) const = default;
};

constexpr Value exactly(std::uint64_t bits) { return {bits, all_bits}; }
constexpr std::uint64_t low_bits(int count) {
  return count >= 64 ? all_bits : (std::uint64_t{1} << count) - 1;
}
constexpr std::int64_t with_sign(std::uint64_t bits, int count) {
  return std::int64_t(bits << (64 - count)) >> (64 - count);
}

// With zeros above so many bits.
constexpr Value narrowed(Value value, int bits) {
  return {value.bits & low_bits(bits), value.known | ~low_bits(bits)};
}

// What holds whichever of the two it is.
constexpr Value either(Value a, Value b) {
  const std::uint64_t known = a.known & b.known & ~(a.bits ^ b.bits);
  return {a.bits & known, known};
}

// For the operations that only take and give values.
[[nodiscard]] Value computed(Op op, int bits, Value a, Value b);

// The three slots of a comparison.
struct Comparison {
  Value left, right, how;

  [[nodiscard]] static Comparison of(Value left, Value right, Relation relation, int bits, int lanes = 0);
  [[nodiscard]] std::optional<bool> passes(Test test) const;
  // The left side minus the right, in the order that the test uses. Empty unless both are known.
  [[nodiscard]] std::optional<std::int64_t> gap(Test test) const;
  [[nodiscard]] int bits() const;
};

}  // namespace cyclecast::control
