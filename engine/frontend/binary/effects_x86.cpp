#include <algorithm>
#include <array>
#include <cctype>

#include "engine/frontend/binary/effects.hpp"

namespace cyclecast {
namespace {

using control::Op;
using control::Relation;
using control::Test;

// By x86's encoding of conditions. Parity only follows floating-point comparisons.
constexpr std::array x86_tests{Test::overflow, Test::no_overflow,  Test::below,       Test::not_below,
                               Test::equal,    Test::unequal,      Test::not_above,   Test::above,
                               Test::negative, Test::not_negative, Test::unknown,     Test::unknown,
                               Test::less,     Test::not_less,     Test::not_greater, Test::greater};

class X86Effects : EffectWriter {
 public:
  X86Effects(const InstructionView& view, Decoded& decoded)
      : EffectWriter(decoded),
        view_(view),
        decoded_(decoded),
        name_(view.opcode.substr(0, std::min(view.opcode.find_first_of("0123456789"), view.opcode.size()))),
        stem_(view.spelling.mnemonic),
        memory_(x86_address_operand(view)),
        bits_(width()) {
    for (int operand = view.results(); operand < view.operands(); ++operand) {
      if (memory_ < 0 || operand <= memory_ || operand >= memory_ + x86_address_operands)
        sources_.push_back(operand);
    }
    if (stem_.starts_with('v')) stem_.remove_prefix(1);
    if (memory_ >= 0) address_ = address();
  }

  void describe() {
    if (decoded_.flow != Flow::next) return transfer();
    const bool on_vectors = std::ranges::any_of(decoded_.writes, reg::is_vector) ||
                            std::ranges::any_of(decoded_.reads, reg::is_vector);
    if (on_vectors ? vector_move() || vector_packing()
                   : move() || arithmetic() || bits() || wide() || stack())
      return;
    forget_results(address_);
  }

 private:
  static constexpr Slot zero = control::slot::zero, rax = 0, rcx = 1, rdx = 2, rbp = 5,
                        rsp = control::slot::stack_pointer;

  // The first number in LLVM's name: ADD32rm.
  [[nodiscard]] int width() const {
    const auto digits = view_.opcode.substr(name_.size());
    return digits.starts_with("32") ? 32 : digits.starts_with("16") ? 16 : digits.starts_with('8') ? 8 : 64;
  }
  [[nodiscard]] bool is(std::initializer_list<std::string_view> names) const { return is_any(name_, names); }
  [[nodiscard]] bool is_high_byte(int operand) const {
    return is_any(view_.name(operand), {"AH", "BH", "CH", "DH"});
  }
  [[nodiscard]] Test condition() const { return x86_tests[view_.immediate(view_.operands() - 1) & 15]; }

  Operand address() {
    const SymbolReference& reference = view_.reference;
    const Slot base = general(view_.whole(memory_)), index = general(view_.whole(memory_ + 2));
    auto offset = std::uint64_t(view_.immediate(memory_ + 3));
    if (reference.symbol >= 0 && base != rsp) {
      offset += reference.address + reference.addend;
    } else if (view_.name(memory_) == "RIP") {
      offset += reference.next_instruction;
    }
    const Operand rest{index, view_.immediate(memory_ + 1), std::int64_t(offset)};
    if (!view_.name(memory_ + 4).empty() || reg::is_vector(view_.whole(memory_ + 2))) {
      forget(control::slot::own_flags);  // Thread-local, or a gather.
      return {control::slot::own_flags};
    }
    if (index == zero) return {base, 1, rest.constant};
    return {put(Op::add, 64, control::slot::own_flags, base, rest)};
  }

  // Short encodings such as CMP32i32 name no register.
  [[nodiscard]] bool uses_accumulator() const {
    return view_.results() == 0 && memory_ < 0 && view_.operands() == 1 && !view_.is_register(0);
  }

  // In Intel's order. A shift by one names no amount.
  Operand source(int wanted, int bits) {
    if (uses_accumulator() && wanted-- == 0) return {rax};
    if (wanted >= std::ssize(sources_)) return view_.opcode.ends_with("CL") ? Operand{rcx} : number(1);
    const int operand = sources_[wanted];
    if (operand == memory_)
      return view_.reference.through_table ? address_ : Operand{make(Op::load, bits, zero, address_)};
    if (is_high_byte(operand)) return {make(Op::shift_right, 16, general(view_.whole(operand)), number(8))};
    if (view_.is_register(operand)) return {general(view_.whole(operand))};
    const bool relocated = memory_ < 0 && view_.reference.symbol >= 0;
    return number(relocated ? std::int64_t(view_.reference.address + view_.reference.addend)
                            : view_.immediate(operand));
  }
  Operand source(int wanted) { return source(wanted, bits_); }

  // Returns a slot that holds the result.
  Slot result(Op op, Slot a, Operand operand = {}, Test test = Test::always) {
    const bool to_memory = view_.results() == 0 && !uses_accumulator();
    const Slot target = view_.results() > 0 ? general(view_.whole(0)) : rax;
    const Slot value = put(op, bits_, to_memory || bits_ < 32 ? zero : target, a, operand);
    last().test = test;
    if (to_memory) {
      put(Op::store, bits_, zero, value, address_);
    } else if (bits_ < 32) {
      insert(target, value, is_high_byte(0) ? 8 : 0, bits_);
    }
    return value;
  }

  void flags_from(Slot value) {
    if (std::ranges::count(decoded_.writes, reg::flags) > 0) compare(bits_, value, {});
  }

  void transfer() {
    if (name_ == "JCC_") decoded_.test = condition();
    const bool indirect = decoded_.flow == Flow::call || decoded_.flow == Flow::computed_jump;
    if (indirect && (memory_ >= 0 || view_.is_register(0))) decoded_.callee_slot = held(source(0, 64));
  }

  bool move() {
    if (is({"MOV"}) && (view_.results() > 0 || memory_ >= 0)) {
      result(Op::bit_or, zero, source(int(sources_.size()) - 1));
    } else if (is({"LEA"})) {
      if (view_.opcode.starts_with("LEA64_32")) bits_ = 32;
      result(Op::bit_or, zero, address_);
    } else if (is({"MOVZX", "MOVSX"})) {
      const auto from = view_.opcode.substr(name_.size() + 4);
      const int bits = from.starts_with('8') ? 8 : from.starts_with("16") ? 16 : 32;
      const Slot narrow = held(source(0, bits));
      is({"MOVSX"}) ? result(Op::extend_sign, narrow, number(bits))
                    : result(Op::bit_and, narrow, number(std::int64_t(low_bits(bits))));
    } else if (is({"CDQE", "CWDE"})) {
      put(Op::extend_sign, is({"CDQE"}) ? 64 : 32, rax, rax, number(is({"CDQE"}) ? 32 : 16));
    } else if (is({"CQO", "CDQ"})) {
      put(Op::signed_shift_right, is({"CQO"}) ? 64 : 32, rdx, rax, number(is({"CQO"}) ? 63 : 31));
    } else if (is({"CMOV"})) {
      const Operand kept = source(0);
      result(Op::select, held(source(1)), kept, condition());
    } else if (is({"SETCCr", "SETCCm"})) {
      bits_ = 8;
      result(Op::select, held(number(1)), number(0), condition());
    } else if (is({"XCHG"}) && view_.results() == 2 && bits_ >= 32) {
      const Slot first = general(view_.whole(0)), second = general(view_.whole(1));
      const Slot saved = make(Op::bit_or, bits_, first);
      copy(bits_, first, {second});
      copy(bits_, second, {saved});
    } else {
      return repeated_string();
    }
    return true;
  }

  bool repeated_string() {
    if (decoded_.shown.callee.empty()) return false;
    const char size = view_.opcode.back();
    decoded_.copied_bytes = {rcx, size == 'Q' ? 8 : size == 'L' ? 4 : size == 'W' ? 2 : 1};
    return true;
  }

  bool arithmetic() {
    if (is({"ADD", "SUB", "CMP", "INC", "DEC"})) {
      const Operand left = source(0), right = source(1);
      const bool adds = is({"ADD", "INC"});
      const bool cancels = !adds && left.b == right.b && left.b != zero;
      const Slot a = cancels ? zero : held(left);
      const Operand added = cancels ? Operand{} : adds ? right : negated(right);
      compare(bits_, a, negated(added), adds ? Relation::sum : Relation::difference);
      if (!is({"CMP"})) result(Op::add, a, added);
    } else if (is({"NEG"})) {
      const Operand value = source(0);
      compare(bits_, zero, value);
      result(Op::add, zero, negated(value));
    } else if (is({"ADC", "SBB"})) {
      const Slot carry = select(64, zero, Test::below, held(number(1)), number(0));
      const Operand left = source(0), right = source(1);
      const bool cancels = is({"SBB"}) && left.b == right.b;
      const Slot both = make(Op::add, bits_, carry, cancels ? Operand{} : right);
      const Slot a = cancels ? zero : left.b;
      compare(bits_, a, {both, is({"ADC"}) ? -1 : 1}, is({"ADC"}) ? Relation::sum : Relation::difference);
      result(Op::add, a, {both, is({"ADC"}) ? 1 : -1});
    } else if (is({"CMPXCHG", "LCMPXCHG"})) {  // No other thread interferes, so a retry loop runs once.
      forget_results(address_);
      compare(64, zero, {});
    } else if (is({"IMUL"}) && view_.results() > 0) {
      const Operand left = source(0), right = source(1);
      const Slot high = make(Op::signed_high_product, bits_, left.b, right);
      const Slot sign =
          make(Op::signed_shift_right, bits_, result(Op::multiply, left.b, right), number(bits_ - 1));
      compare(bits_, put(Op::bit_xor, bits_, high, high, {sign}), {}, Relation::product);
    } else {
      return false;
    }
    return true;
  }

  bool bits() {
    static constexpr auto operations =
        std::to_array<std::pair<std::string_view, Op>>({{"AND", Op::bit_and},
                                                        {"OR", Op::bit_or},
                                                        {"XOR", Op::bit_xor},
                                                        {"SHL", Op::shift_left},
                                                        {"SHLX", Op::shift_left},
                                                        {"SHR", Op::shift_right},
                                                        {"SHRX", Op::shift_right},
                                                        {"SAR", Op::signed_shift_right},
                                                        {"SARX", Op::signed_shift_right},
                                                        {"LZCNT", Op::leading_zeros},
                                                        {"TZCNT", Op::trailing_zeros},
                                                        {"BSF", Op::trailing_zeros},
                                                        {"POPCNT", Op::count_ones}});
    if (const auto* found = std::ranges::find(operations, name_, &std::pair<std::string_view, Op>::first);
        found != operations.end()) {
      const Operand left = source(is({"BSF"}) ? int(sources_.size()) - 1 : 0), right = source(1);
      const bool clears = is({"XOR"}) && left.b == right.b;
      flags_from(clears ? result(Op::bit_or, zero) : result(found->second, held(left), right));
    } else if (is({"TEST"})) {
      const Operand left = source(0), right = source(1);
      compare(bits_, left.b == right.b ? left.b : make(Op::bit_and, bits_, left.b, right), {});
    } else if (is({"NOT"})) {
      result(Op::bit_xor, held(source(0)), number(-1));
    } else if (is({"ANDN"})) {
      const Slot inverse = make(Op::bit_xor, bits_, source(0).b, number(-1));
      flags_from(result(Op::bit_and, inverse, source(1)));
    } else if (is({"BT"}) && memory_ < 0) {
      const Slot shifted = make(Op::shift_right, bits_, source(0).b, source(1));
      compare(bits_, zero, {make(Op::bit_and, bits_, shifted, number(1))});
    } else {
      return bit_field();
    }
    return true;
  }

  bool bit_field() {
    if (is({"ROR", "RORX", "ROL"})) {
      const Operand value = source(0), amount = is({"ROL"}) ? negated(source(1)) : source(1);
      const Slot low = make(Op::shift_right, bits_, value.b, amount);
      result(Op::bit_or, low, {make(Op::shift_left, bits_, value.b, negated(amount))});
    } else if (is({"BZHI"})) {
      const Slot limit = make(Op::shift_left, 64, held(number(1)), source(1));
      flags_from(result(Op::bit_and, source(0).b, {limit, 1, -1}));
    } else if (is({"BEXTR"})) {
      const Operand field = source(1);
      const Slot shifted = make(Op::shift_right, bits_, source(0).b, field);
      const Slot length = make(Op::shift_right, 16, field.b, number(8));
      const Slot limit = put(Op::shift_left, 64, length, held(number(1)), {length});
      flags_from(result(Op::bit_and, shifted, {limit, 1, -1}));
    } else if (is({"BLSR", "BLSI"})) {
      const Slot value = source(0).b;
      flags_from(result(Op::bit_and, value, is({"BLSR"}) ? Operand{value, 1, -1} : Operand{value, -1}));
    } else if (is({"BSR"})) {
      const Slot zeros = make(Op::leading_zeros, bits_, source(int(sources_.size()) - 1).b);
      result(Op::add, zero, {zeros, -1, bits_ - 1});
      forget(control::slot::flags, 3);
    } else {
      return false;
    }
    return true;
  }

  // With rdx:rax. A compiler divides only what it has just widened into them.
  bool wide() {
    if (bits_ < 32 || !is({"MUL", "IMUL", "MULX", "DIV", "IDIV"})) return false;
    const Slot factor = make(Op::bit_or, bits_, zero, source(0));
    if (is({"MULX"})) {
      const Slot high = make(Op::high_product, bits_, rdx, {factor});
      put(Op::multiply, bits_, general(view_.whole(1)), rdx, {factor});
      copy(bits_, general(view_.whole(0)), {high});
    } else if (is({"MUL", "IMUL"})) {
      put(is({"MUL"}) ? Op::high_product : Op::signed_high_product, bits_, rdx, rax, {factor});
      put(Op::multiply, bits_, rax, rax, {factor});
      compare(bits_, rdx, {}, Relation::product);
    } else {
      const Slot quotient = make(is({"DIV"}) ? Op::divide : Op::signed_divide, bits_, rax, {factor});
      put(Op::add, bits_, rdx, rax, {make(Op::multiply, bits_, quotient, {factor}), -1});
      copy(bits_, rax, {quotient});
    }
    return true;
  }

  bool stack() {
    if (is({"PUSH"})) {
      const Slot value =
          held(memory_ >= 0 || view_.is_register(0) ? source(0, 64) : number(view_.immediate(0)));
      put(Op::add, 64, rsp, rsp, number(-8));
      put(Op::store, 64, zero, value, {rsp});
    } else if (is({"POP", "LEAVE"}) && memory_ < 0) {
      if (is({"LEAVE"})) copy(64, rsp, {rbp});
      put(Op::load, 64, is({"LEAVE"}) ? rbp : general(view_.whole(0)), zero, {rsp});
      put(Op::add, 64, rsp, rsp, number(8));
    } else {
      return false;
    }
    return true;
  }

  [[nodiscard]] int register_bytes(int operand) const {
    const auto name = view_.name(operand);
    return name.starts_with("ZMM") ? 64 : name.starts_with("YMM") ? 32 : 16;
  }
  [[nodiscard]] bool is_vector(int operand) const { return reg::is_vector(view_.whole(operand)); }
  [[nodiscard]] bool is_masked() const { return view_.spelling.operands.find("{k") != std::string::npos; }

  // One element of a source, whether that is memory, a general register or a vector.
  Slot element(int wanted, int bits, int lane_number = 0) {
    const int operand = sources_[wanted];
    if (operand != memory_ && is_vector(operand)) return lane(view_.whole(operand), lane_number);
    if (operand != memory_ || lane_number == 0) return held(source(wanted, bits));
    return make(Op::load, bits, zero, {address_.b, address_.scale, address_.constant + 8 * lane_number});
  }

  // Compilers spill integers to vector registers, and copy structures through them.
  bool vector_move() {
    if (is_masked() || sources_.empty()) return false;
    const int last_source = int(sources_.size()) - 1;
    const Register target = view_.whole(0), moved = view_.whole(sources_.back());
    const bool whole = starts_with_any(stem_, {"movap", "movup", "movdq"});
    const bool scalar =
        is_any(stem_, {"movq", "movd", "movsd", "movss"}) && (view_.results() == 0 || last_source == 0);
    const int bytes = whole ? register_bytes(view_.results() > 0 ? 0 : sources_.back())
                      : is_any(stem_, {"movq", "movsd"}) ? 8
                                                         : 4;
    if (is_any(stem_, {"pxor", "xorps", "xorpd", "pxord", "pxorq"}) && decoded_.reads.empty()) {
      clear_lanes(target, 0);
    } else if ((whole || scalar || is_any(stem_, {"movlps", "movlpd"})) && view_.results() == 0) {
      store_vector(moved, address_, whole || scalar ? bytes : 8);
    } else if (whole) {
      memory_ >= 0 ? load_vector(target, address_, bytes) : copy_vector(target, moved, bytes);
    } else if (scalar) {
      copy(8 * bytes, is_vector(0) ? lane(target, 0) : general(target), {element(0, 8 * bytes)});
      if (is_vector(0)) clear_lanes(target, 1);
    } else if (is_any(stem_, {"movhps", "movhpd"}) && view_.results() == 0) {
      put(Op::store, 64, zero, lane(moved, 1), address_);
    } else if (is_any(stem_, {"pextrq", "pextrd"})) {
      bits_ = stem_ == "pextrq" ? 64 : 32;
      const auto first_bit = view_.immediate(sources_.back()) * bits_ % 128;
      const Slot word = lane(view_.whole(sources_[last_source - 1]), int(first_bit / 64));
      result(Op::bit_or, make(Op::shift_right, 64, word, number(first_bit % 64)));
    } else {
      return false;
    }
    return true;
  }

  bool vector_packing() {
    if (is_masked() || view_.results() == 0 || !is_vector(0) || sources_.empty()) return false;
    const Register target = view_.whole(0);
    if (is_any(stem_, {"pbroadcastq", "broadcastsd"}) || (stem_ == "movddup" && register_bytes(0) == 16)) {
      const Slot value = make(Op::bit_or, 64, element(0, 64));
      for (int index = 0; index < register_bytes(0) / 8; ++index) copy(64, lane(target, index), {value});
      return true;
    }
    if (sources_.size() < 2 || !is_vector(sources_[0])) return false;
    const Register first = view_.whole(sources_[0]);
    if (is_any(stem_, {"inserti128", "insertf128"})) {
      const Slot low = make(Op::bit_or, 64, element(1, 64)), high = make(Op::bit_or, 64, element(1, 64, 1));
      const int half = 2 * int(view_.immediate(sources_.back()) & 1);
      copy_vector(target, first, 32);
      copy(64, lane(target, half), {low});
      copy(64, lane(target, half + 1), {high});
      return true;
    }
    const bool inserts = is_any(stem_, {"pinsrq", "pinsrd"}), narrow = is_any(stem_, {"pinsrd", "punpckldq"});
    const bool joins = is_any(stem_, {"punpcklqdq", "unpcklpd", "movlhps", "movhps", "movhpd", "punpckldq"});
    if (register_bytes(0) > 16 || !(inserts || joins)) return false;
    const int bits = narrow ? 32 : 64;
    const auto first_bit = (inserts ? view_.immediate(sources_.back()) : 1) * bits % 128;
    const Slot value = make(Op::bit_or, bits, element(1, bits));
    copy_vector(target, first, 16);
    insert(lane(target, int(first_bit / 64)), value, int(first_bit % 64), bits);
    if (stem_ == "punpckldq") forget(lane(target, 1));
    return true;
  }

  const InstructionView& view_;
  Decoded& decoded_;
  std::string_view name_, stem_;  // LLVM's up to its width, and the mnemonic without AVX's "v".
  int memory_, bits_;
  std::vector<int> sources_;  // Operands; the first of an address stands for all five.
  Operand address_;
};

}  // namespace

void describe_x86_effects(const InstructionView& view, Decoded& decoded) {
  X86Effects(view, decoded).describe();
}

}  // namespace cyclecast
