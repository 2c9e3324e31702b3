#include <algorithm>
#include <array>

#include "engine/frontend/binary/effects.hpp"

namespace cyclecast {
namespace {

using control::Op;
using control::Relation;
using control::Test;

// The lanes that one of SVE's patterns selects, of so many.
std::int64_t lanes_in_pattern(std::int64_t pattern, int lanes) {
  constexpr int power_of_two_pattern = 0, last_counted = 8, last_doubled = 13, multiple_of_4 = 29,
                multiple_of_3 = 30;
  if (pattern == power_of_two_pattern) return std::bit_floor(unsigned(lanes));
  if (pattern > last_doubled)
    return pattern == multiple_of_4 ? lanes / 4 * 4 : pattern == multiple_of_3 ? lanes / 3 * 3 : lanes;
  const std::int64_t wanted = pattern <= last_counted ? pattern : last_counted << (pattern - last_counted);
  return wanted <= lanes ? wanted : 0;
}

class Aarch64Effects : EffectWriter {
 public:
  Aarch64Effects(const InstructionView& view, Decoded& decoded)
      : EffectWriter(decoded),
        view_(view),
        decoded_(decoded),
        opcode_(view.opcode),
        bits_(view.name(0).starts_with('W') ? 32 : 64) {}

  void describe() {
    if (decoded_.flow != Flow::next) return transfer();
    if (decoded_.access) return access();
    const bool on_general =
        view_.is_register(0) && (reg::is_general(view_.whole(0)) || view_.whole(0) == reg::none);
    if (on_general &&
        (sums() || logic() || constants() || bit_field() || products() || choices() || lane_counts()))
      return;
    if (!vector_move() && !predicates()) forget_results({});
  }

 private:
  static constexpr Slot zero = control::slot::zero;

  [[nodiscard]] bool named(std::initializer_list<std::string_view> prefixes) const {
    return starts_with_any(opcode_, prefixes);
  }
  [[nodiscard]] bool opcode_has(std::string_view part) const { return opcode_.find(part) != opcode_.npos; }
  [[nodiscard]] Slot at(int operand) const { return general(view_.whole(operand)); }
  [[nodiscard]] Operand value(int operand) const { return {at(operand), 1, view_.immediate(operand)}; }
  [[nodiscard]] Test condition(int operand) const {
    return Test(std::min<std::int64_t>(view_.immediate(operand) & 15, 14));
  }
  [[nodiscard]] bool sets_flags() const { return std::ranges::count(decoded_.writes, reg::flags) > 0; }
  // Of the type that a letter names, as in CNTD or WHILELO_PXX_S.
  [[nodiscard]] int lanes_of(char letter) const {
    return view_.vector_bytes / (letter == 'B' ? 1 : letter == 'H' ? 2 : letter == 'D' ? 8 : 4);
  }
  Slot result(Op op, Slot a, Operand operand = {}) { return put(op, bits_, at(0), a, operand); }

  void transfer() {
    if (opcode_ == "Bcc") decoded_.test = condition(0);
    if (is_any(opcode_, {"BLR", "BR"})) decoded_.callee_slot = at(0);
    if (!named({"CBZ", "CBNZ", "TBZ", "TBNZ"})) return;
    const Slot tested =
        named({"TB"}) ? make(Op::bit_and, 64, at(0), number(power_of_two(view_.immediate(1)))) : at(0);
    compare(named({"TB"}) ? 64 : bits_, tested, {}, Relation::difference, control::slot::own_flags);
    decoded_.test = opcode_has("NZ") ? Test::unequal : Test::equal;
    decoded_.tested_flags = control::slot::own_flags;
  }

  // LLVM's shifter operand holds the kind of shift above six bits of amount.
  Operand shifted(int operand) {
    const std::int64_t kind = view_.immediate(operand + 1) >> 6, amount = view_.immediate(operand + 1) & 63;
    if (kind == 0)
      return {at(operand), power_of_two(amount),
              std::int64_t(std::uint64_t(view_.immediate(operand)) << amount)};
    const Slot low =
        make(kind == 2 ? Op::signed_shift_right : Op::shift_right, bits_, at(operand), number(amount));
    if (kind != 3) return {low};
    return {make(Op::bit_or, bits_, low, {make(Op::shift_left, bits_, at(operand), number(-amount))})};
  }

  Slot extended(Slot narrow, int bits, bool with_sign) {
    if (bits == 64) return narrow;
    return with_sign ? make(Op::extend_sign, 64, narrow, number(bits))
                     : make(Op::bit_and, 64, narrow, number(std::int64_t(low_bits(bits))));
  }

  bool sums() {
    if (!named({"ADDX", "ADDW", "ADDSX", "ADDSW", "SUBX", "SUBW", "SUBSX", "SUBSW"})) return false;
    if (const SymbolReference& reference = view_.reference; reference.symbol >= 0) {
      result(Op::bit_or, zero, number(std::int64_t(reference.address) + reference.addend));
      return true;
    }
    const std::int64_t extension = view_.immediate(3) >> 3;
    Operand added = opcode_has("rx") ? Operand{extended(at(2), 8 << (extension & 3), extension >= 4),
                                               power_of_two(view_.immediate(3) & 7)}
                                     : shifted(2);
    if (named({"SUB"})) added = negated(added);
    if (sets_flags()) compare(bits_, at(1), negated(added));
    result(Op::add, at(1), added);
    return true;
  }

  bool logic() {
    if (!named({"AND", "ORR", "EOR", "BIC", "ORN", "EON"}) ||
        !(opcode_.ends_with("ri") || opcode_.ends_with("rs")))
      return false;
    Operand other =
        opcode_.ends_with("ri") ? number(logical_constant(view_.immediate(2), bits_ == 64)) : shifted(2);
    if (named({"BIC", "ORN", "EON"})) other = {other.b, negated(other).scale, -1};
    const Slot value = result(named({"AND", "BIC"}) ? Op::bit_and
                              : named({"OR"})       ? Op::bit_or
                                                    : Op::bit_xor,
                              at(1), other);
    if (sets_flags()) compare(bits_, value, {});
    return true;
  }

  // After adrp, the instruction with the low bits brings the addend.
  bool constants() {
    const SymbolReference& reference = view_.reference;
    if (named({"MOVZ", "MOVN"})) {
      const auto bits = std::int64_t(std::uint64_t(view_.immediate(1)) << (view_.immediate(2) & 63));
      result(Op::bit_or, zero, number(named({"MOVN"}) ? ~bits : bits));
    } else if (named({"MOVK"})) {
      insert(at(0), held(number(view_.immediate(2))), int(view_.immediate(3) & 63), 16);
    } else if (named({"ADR"}) && reference.symbol >= 0) {
      result(Op::bit_or, zero,
             number(std::int64_t(reference.address) + (opcode_ == "ADRP" ? 0 : reference.addend)));
    } else if (opcode_ == "ADR") {
      result(Op::bit_or, zero, number(std::int64_t(reference.next_instruction) - 4 + view_.immediate(1)));
    } else {
      return false;
    }
    return true;
  }

  bool bit_field() {
    if (named({"UBFM", "SBFM", "BFM"})) {
      const int source = named({"BFM"}) ? 2 : 1;
      const auto rotation = int(view_.immediate(source + 1)), top = int(view_.immediate(source + 2));
      const bool extracts = top >= rotation;
      const int length = extracts ? top - rotation + 1 : top + 1, first_bit = extracts ? 0 : bits_ - rotation;
      const Slot field = make(Op::shift_right, bits_, at(source), number(extracts ? rotation : 0));
      if (named({"BFM"})) {
        insert(at(0), field, first_bit, length);
      } else {
        result(Op::shift_left, extended(field, length, named({"SBFM"})), number(first_bit));
      }
    } else if (named({"LSLV", "LSRV", "ASRV"})) {
      result(named({"LSLV"})   ? Op::shift_left
             : named({"LSRV"}) ? Op::shift_right
                               : Op::signed_shift_right,
             at(1), value(2));
    } else if (named({"EXTR"}) && view_.immediate(3) > 0) {
      const Slot low = make(Op::shift_right, bits_, at(2), value(3));
      result(Op::bit_or, low, {make(Op::shift_left, bits_, at(1), negated(value(3)))});
    } else if (named({"CLZ"})) {
      result(Op::leading_zeros, at(1));
    } else {
      return false;
    }
    return true;
  }

  bool products() {
    if (named({"MADD", "MSUB", "SMADDL", "SMSUBL", "UMADDL", "UMSUBL"})) {
      const int bits = named({"M"}) ? 64 : 32;
      const Slot left = extended(at(1), bits, named({"S"})), right = extended(at(2), bits, named({"S"}));
      result(Op::add, at(3), {make(Op::multiply, bits_, left, {right}), opcode_has("SUB") ? -1 : 1});
    } else if (named({"UMULH", "SMULH"})) {
      result(named({"U"}) ? Op::high_product : Op::signed_high_product, at(1), value(2));
    } else if (named({"UDIV", "SDIV"})) {
      result(named({"U"}) ? Op::divide : Op::signed_divide, at(1), value(2));
    } else {
      return false;
    }
    return true;
  }

  bool choices() {
    if (named({"CSEL", "CSINC", "CSINV", "CSNEG"})) {
      const Operand otherwise{at(2), named({"CSINV", "CSNEG"}) ? -1 : 1,
                              named({"CSINC"})   ? 1
                              : named({"CSINV"}) ? -1
                                                 : 0};
      select(bits_, at(0), condition(3), at(1), otherwise);
    } else if (named({"CCMP", "CCMN"})) {
      put(Op::compare_if, bits_, control::slot::flags, at(0), named({"CCMN"}) ? negated(value(1)) : value(1));
      last().test = condition(3);
      last().detail = std::uint8_t(view_.immediate(2));
    } else {
      return false;
    }
    return true;
  }

  bool lane_counts() {
    const int length = view_.vector_bytes, last_operand = view_.operands() - 1;
    if (named({"RDVLI"})) {
      result(Op::bit_or, zero, number(view_.immediate(1) * length));
    } else if (named({"ADDVL", "ADDPL"})) {
      result(Op::add, at(1), number(view_.immediate(2) * (named({"ADDVL"}) ? length : length / 8)));
    } else if (opcode_.ends_with("PiI") && named({"CNT", "INC", "DEC", "UQDEC", "UQINC"})) {
      const std::int64_t lanes =
          lanes_in_pattern(view_.immediate(last_operand - 1), lanes_of(opcode_[opcode_.find('_') - 1])) *
          view_.immediate(last_operand);
      const Slot sum =
          make(Op::add, 64, named({"CNT"}) ? zero : at(1), number(opcode_has("DEC") ? -lanes : lanes));
      // Saturates at zero: all ones unless the sum has gone below it.
      const Slot sign = named({"UQDEC"}) ? make(Op::signed_shift_right, 64, sum, number(63)) : zero;
      result(Op::bit_and, sum, {sign, -1, -1});
    } else {
      return false;
    }
    return true;
  }

  bool predicates() {
    if (!named({"WHILE"}) || !reg::is_general(std::max(view_.whole(1), view_.whole(2)))) return false;
    const int bits = opcode_has("PWW") ? 32 : 64, lanes = lanes_of(opcode_.back());
    if (named({"WHILELO", "WHILELT", "WHILELS", "WHILELE"})) {
      compare(bits, at(1), {at(2), 1, named({"WHILELS", "WHILELE"}) ? 1 : 0},
              named({"WHILELO", "WHILELS"}) ? Relation::lanes : Relation::signed_lanes);
    } else if (named({"WHILEWR", "WHILERW"})) {
      // The lanes before the first conflict; equal addresses, like a later read, leave all.
      const Slot distance = make(Op::add, 64, at(2), {at(1), -1, -1});
      const Slot elements = make(Op::divide, 64, distance, number(view_.vector_bytes / lanes));
      compare(64, zero,
              {make(Op::shift_right, 64, make(Op::shift_left, 64, elements, number(1)), number(1)), 1, 1},
              Relation::lanes);
    } else {
      return false;
    }
    last().lanes = std::uint8_t(std::min(lanes, 255));
    forget(whole(view_.whole(0)));
    return true;
  }

  // Compilers spill integers to vector registers, and copy structures through them.
  bool vector_move() {
    const Register target = view_.whole(0);
    if (is_any(opcode_, {"FMOVXDr", "FMOVWSr", "FMOVDr"})) {
      copy(opcode_ == "FMOVWSr" ? 32 : 64, lane(target, 0),
           {opcode_ == "FMOVDr" ? lane(view_.whole(1), 0) : at(1)});
      clear_lanes(target, 1);
    } else if (is_any(opcode_,
                      {"FMOVDXr", "FMOVSWr", "UMOVvi64", "UMOVvi32", "UMOVvi64_idx0", "UMOVvi32_idx0"})) {
      const auto first_bit = view_.immediate(2) * bits_;
      result(Op::bit_or,
             make(Op::shift_right, 64, lane(view_.whole(1), int(first_bit / 64)), number(first_bit % 64)));
    } else if (is_any(opcode_, {"INSvi64gpr", "INSvi32gpr"})) {
      const int bits = opcode_has("64") ? 64 : 32;
      insert(lane(target, int(view_.immediate(2) * bits / 64)), at(3), int(view_.immediate(2) * bits % 64),
             bits);
    } else if (opcode_ == "INSvi64lane") {
      copy(64, lane(target, int(view_.immediate(2))), {lane(view_.whole(3), int(view_.immediate(4)))});
    } else if (opcode_ == "DUPv2i64gpr") {
      for (int index = 0; index < 2; ++index) copy(64, lane(target, index), {at(1)});
    } else if (named({"MOVI"}) && view_.immediate(1) == 0) {
      clear_lanes(target, 0);
    } else {
      return false;
    }
    return true;
  }

  Operand address() {
    const Sum& sum = decoded_.access->address;
    const std::int64_t offset = sum.constant + (sum.symbol >= 0 ? std::int64_t(view_.reference.address) : 0);
    Slot index = general(sum.second);
    if (opcode_has("roW")) index = extended(index, 32, view_.immediate(view_.operands() - 2) != 0);
    return {put(Op::add, 64, control::slot::first_lane - 1, general(sum.first),
                {index, sum.second_scale, offset})};
  }

  void access() {
    const DecodedAccess& access = *decoded_.access;
    if (view_.reference.through_table) {
      result(Op::bit_or, zero, number(std::int64_t(view_.reference.address)));
      return;
    }
    const bool plain = named({"LDR", "LDUR", "LDP", "STR", "STUR", "STP"}) && !opcode_.ends_with("XI");
    Operand place = address();
    const int first = access.written_back == reg::none ? 0 : 1, bytes = access.operand.bytes / access.parts;
    for (int part = first; plain && part < first + access.parts; ++part, place.constant += bytes) {
      if (reg::is_vector(view_.whole(part))) {
        access.operand.stores ? store_vector(view_.whole(part), place, bytes)
                              : load_vector(view_.whole(part), place, bytes);
      } else if (access.operand.stores) {
        put(Op::store, 8 * bytes, zero, at(part), place);
      } else {
        const Slot loaded = put(Op::load, 8 * bytes, at(part), zero, place);
        if (named({"LDRSB", "LDRSH", "LDRSW", "LDURSB", "LDURSH", "LDURSW", "LDPSW"}))
          put(Op::extend_sign, view_.name(part).starts_with('W') ? 32 : 64, loaded, loaded,
              number(8 * bytes));
      }
    }
    if (!plain) forget_results(place);
    for (const Assignment& update : decoded_.assignments) {
      if (update.target == access.written_back)
        put(Op::add, 64, general(update.target), general(update.target),
            {general(update.addend.first), 1, update.addend.constant});
    }
  }

  const InstructionView& view_;
  Decoded& decoded_;
  std::string_view opcode_;
  int bits_;
};

}  // namespace

void describe_aarch64_effects(const InstructionView& view, Decoded& decoded) {
  Aarch64Effects(view, decoded).describe();
}

}  // namespace cyclecast
