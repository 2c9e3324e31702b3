#include "engine/frontend/binary/effects_masks.hpp"

#include <algorithm>
#include <ranges>
#include <set>

#include "engine/frontend/binary/effects.hpp"

namespace cyclecast {
namespace {

using control::Op;

constexpr int neon_lanes = 2;

class MaskEffects : EffectWriter {
 public:
  MaskEffects(const InstructionView& view, Decoded& decoded)
      : EffectWriter(decoded), view_(view), decoded_(decoded) {}

  bool describe() {
    constexpr int unordered = 3;  // Among x86's predicates, of which the upper half only signals differently.
    const bool compares = named({"VCMPP", "VCMPS", "CMPPD", "CMPPS", "CMPSDr", "CMPSSr"});
    if ((compares && (view_.immediate(view_.operands() - 1) & 15) == unordered) || named({"FCMUO"})) {
      write(control::slot::zero);
    } else if (named({"ORRv16i8", "ORNv16i8", "ANDv16i8", "NOTv16i8"})) {
      neon_logic();
    } else if (named({"KMOV"}) && !decoded_.access) {  // gcc also keeps integers in the masks' registers.
      const char size = view_.opcode[4];
      copy(size == 'Q'   ? 64
           : size == 'D' ? 32
           : size == 'W' ? 16
                         : 8,
           whole(view_.whole(0)), {whole(view_.whole(1))});
    } else if (keeps_emptiness() && !decoded_.access) {
      write(zero_or_unknown());
    } else {
      return false;
    }
    return true;
  }

 private:
  [[nodiscard]] bool named(std::initializer_list<std::string_view> prefixes) const {
    return starts_with_any(view_.opcode, prefixes);
  }

  [[nodiscard]] bool keeps_emptiness() const {
    return named({"VORP",    "ORP",    "VPOR",  "POR",       "VMOVMSK", "MOVMSK",  "VPMOVMSK",
                  "PMOVMSK", "VPACK",  "PACK",  "VEXTRACTF", "VTESTP",  "VPTESTr", "VPTESTY",
                  "KOR",     "KUNPCK", "XTNv",  "UMAXPv",    "UMAXVv",  "ADDPv",   "ADDVv",
                  "ADDHNv",  "UZP1",   "PTEST", "ORR_PP",    "ORRS_PP", "SEL_PP"});
  }

  [[nodiscard]] int lanes_of(int operand) const {
    const std::string_view name = view_.name(operand);
    return name.starts_with("ZMM") ? 8 : name.starts_with("YMM") ? 4 : name.starts_with('D') ? 1 : neon_lanes;
  }

  Slot zero_or_unknown() {
    const Slot any = make(Op::bit_or, 64, control::slot::zero);
    // SVE names the governing predicate first.
    const int first = view_.results() + int(named({"PTEST_", "ORR_PP", "ORRS_PP"}));
    for (int operand = first; operand < view_.operands(); ++operand) {
      const Register read = view_.whole(operand);
      for (int index = 0; reg::is_vector(read) && index < lanes_of(operand); ++index)
        put(Op::bit_or, 64, any, any, {lane(read, index)});
      if (read != reg::none && !reg::is_vector(read)) put(Op::bit_or, 64, any, any, {whole(read)});
    }
    const Slot negative = make(Op::add, 64, control::slot::zero, {make(Op::count_ones, 64, any), -1});
    forget(any);
    return put(Op::bit_and, 64, any, any, {make(Op::signed_shift_right, 64, negative, number(63))});
  }

  void write(Slot value) {
    for (const Register written : decoded_.writes) {
      for (int index = 0; reg::is_vector(written) && index < control::slot::lanes_per_vector; ++index)
        copy(64, lane(written, index), {value});
      if (written == reg::flags) {
        compare(64, value, {});
      } else if (!reg::is_vector(written)) {
        copy(64, whole(written), {value});
      }
    }
  }

  void neon_logic() {
    for (int index = 0; index < neon_lanes; ++index) {
      const bool inverts = named({"ORN", "NOT"});
      const Slot last = lane(view_.whole(view_.operands() - 1), index);
      put(named({"AND"}) ? Op::bit_and : Op::bit_or, 64, lane(view_.whole(0), index),
          named({"NOT"}) ? control::slot::zero : lane(view_.whole(1), index),
          {inverts ? make(Op::bit_xor, 64, last, number(-1)) : last});
    }
  }

  const InstructionView& view_;
  Decoded& decoded_;
};

}  // namespace

bool describe_mask_effects(const InstructionView& view, Decoded& decoded) {
  return MaskEffects(view, decoded).describe();
}

std::vector<control::Effect> effects_after(std::span<const Decoded* const> block) {
  const Decoded& joining = *block.back();
  // With SVE2, "neither" is one instruction, whose first operand is also its last.
  const bool inverts = joining.shown.text.starts_with("nbsl z");
  if ((!inverts && !joining.shown.text.starts_with("orr v")) ||
      std::set(joining.reads.begin(), joining.reads.end()).size() != 2)
    return joining.effects;
  const auto source = [&](std::string_view mnemonic) -> std::vector<Register> {
    for (const Register read : joining.reads) {
      const auto earlier = block.first(block.size() - 1) | std::views::reverse;
      const auto writer = std::ranges::find_if(
          earlier, [&](const Decoded* each) { return std::ranges::count(each->writes, read) > 0; });
      if (writer != earlier.end() && (*writer)->shown.text.starts_with(mnemonic)) return (*writer)->reads;
    }
    return {};
  };
  const std::vector<Register> not_less = source("fcmge v"), greater = source("fcmgt v");
  if (not_less.empty() || !std::ranges::equal(not_less, greater | std::views::reverse))
    return joining.effects;
  Decoded ordered;
  for (int index = 0; index < neon_lanes; ++index)
    EffectWriter(ordered).copy(64, EffectWriter::lane(joining.writes.front(), index),
                               EffectWriter::number(inverts ? 0 : -1));
  return ordered.effects;
}

}  // namespace cyclecast
