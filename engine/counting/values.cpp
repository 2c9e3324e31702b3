#include "engine/counting/values.hpp"

#include <bit>

namespace cyclecast::control {
namespace {

__extension__ using Wide = __int128;
__extension__ using UnsignedWide = unsigned __int128;

std::optional<std::uint64_t> from_known(Op op, int bits, std::uint64_t a, std::uint64_t b) {
  const Wide signed_a = with_sign(a, bits), signed_b = with_sign(b, bits);
  switch (op) {
    case Op::add:
      return a + b;
    case Op::multiply:
      return a * b;
    case Op::high_product:
      return std::uint64_t(UnsignedWide(a) * b >> bits);
    case Op::signed_high_product:
      return std::uint64_t(signed_a * signed_b >> bits);
    case Op::divide:
      return b == 0 ? std::nullopt : std::optional(a / b);
    case Op::signed_divide:
      return b == 0 ? std::nullopt : std::optional(std::uint64_t(signed_a / signed_b));
    case Op::leading_zeros:
      return std::countl_zero(a) - (64 - bits);
    case Op::trailing_zeros:
      return a == 0 ? bits : std::countr_zero(a);
    case Op::count_ones:
      return std::popcount(a);
    default:
      return std::nullopt;
  }
}

Value shifted(Op op, int bits, Value a, Value amount) {
  const std::uint64_t amounts = bits == 64 ? 63 : 31;
  if ((amount.known & amounts) != amounts) return {};
  const int by = int(amount.bits & amounts);
  if (op == Op::shift_left) return {a.bits << by, a.known << by | low_bits(by)};
  if (op == Op::shift_right) return {a.bits >> by, a.known >> by | ~(all_bits >> by)};
  return {std::uint64_t(with_sign(a.bits, bits) >> by), std::uint64_t(with_sign(a.known, bits) >> by)};
}

Value unnarrowed(Op op, int bits, Value a, Value b) {
  switch (op) {
    case Op::bit_and:
      return {a.bits & b.bits, (a.known & b.known) | (a.known & ~a.bits) | (b.known & ~b.bits)};
    case Op::bit_or:
      return {a.bits | b.bits, (a.known & b.known) | a.bits | b.bits};
    case Op::bit_xor:
      return {(a.bits ^ b.bits) & a.known & b.known, a.known & b.known};
    case Op::shift_left:
    case Op::shift_right:
    case Op::signed_shift_right:
      return shifted(op, bits, a, b);
    case Op::extend_sign:
      return {std::uint64_t(with_sign(a.bits, int(b.bits))), std::uint64_t(with_sign(a.known, int(b.bits)))};
    default:
      const auto result = a.is_known() && b.is_known() ? from_known(op, bits, a.bits, b.bits) : std::nullopt;
      return result ? exactly(*result) : Value{};
  }
}

struct Flags {
  bool negative = false, zero = false, below = false, overflow = false;
};

struct How {
  Relation relation;
  int bits, lanes;

  explicit How(Value packed)
      : relation(Relation(packed.bits & 255)),
        bits(int(packed.bits >> 8 & 255)),
        lanes(int(packed.bits >> 16)) {}
};

Flags flags_of(std::uint64_t left, std::uint64_t right, const How& how) {
  const Wide gap = Wide(with_sign(left, how.bits)) - with_sign(right, how.bits);
  const std::int64_t wrapped = with_sign(left - right, how.bits);
  switch (how.relation) {
    case Relation::difference:
      return {wrapped < 0, left == right, left < right, gap != wrapped};
    case Relation::sum:
      return {wrapped < 0, left == right, right != 0 && left >= right, gap != wrapped};
    case Relation::product:
      return {.below = left != 0, .overflow = left != 0};
    case Relation::literal:
      return {(left & 8) != 0, (left & 4) != 0, (left & 2) == 0, (left & 1) != 0};
    default:  // The first lane is active; none is; the last is.
      const Wide active = how.relation == Relation::lanes ? Wide(right) - Wide(left) : -gap;
      return {active > 0, active <= 0, active >= how.lanes};
  }
}

bool holds(Test test, Flags flags) {
  switch (test) {
    case Test::equal:
      return flags.zero;
    case Test::not_below:
      return !flags.below;
    case Test::negative:
      return flags.negative;
    case Test::overflow:
      return flags.overflow;
    case Test::above:
      return !flags.below && !flags.zero;
    case Test::not_less:
      return flags.negative == flags.overflow;
    case Test::greater:
      return flags.negative == flags.overflow && !flags.zero;
    case Test::always:
      return true;
    default:
      return !holds(Test(int(test) ^ 1), flags);
  }
}

}  // namespace

Value computed(Op op, int bits, Value a, Value b) {
  return narrowed(unnarrowed(op, bits, narrowed(a, bits), narrowed(b, bits)), bits);
}

Comparison Comparison::of(Value left, Value right, Relation relation, int bits, int lanes) {
  return {narrowed(left, bits), narrowed(right, bits), exactly(unsigned(relation) | bits << 8 | lanes << 16)};
}

std::optional<bool> Comparison::passes(Test test) const {
  if (test == Test::unknown || !how.is_known()) return std::nullopt;
  if (left.is_known() && right.is_known()) return holds(test, flags_of(left.bits, right.bits, How(how)));
  const bool differ = ((left.bits ^ right.bits) & left.known & right.known) != 0;
  const bool of_numbers = How(how).relation == Relation::difference;
  return differ && of_numbers && test <= Test::unequal ? std::optional(test == Test::unequal) : std::nullopt;
}

int Comparison::bits() const { return How(how).bits; }

std::optional<std::int64_t> Comparison::gap(Test test) const {
  if (!left.is_known() || !right.is_known() || !how.is_known()) return std::nullopt;
  const How form(how);
  const bool without_sign =
      test == Test::not_below || test == Test::below || test == Test::above || test == Test::not_above;
  return without_sign ? std::int64_t(left.bits - right.bits) : with_sign(left.bits - right.bits, form.bits);
}

}  // namespace cyclecast::control
