#include <algorithm>
#include <array>

#include "engine/frontend/binary/decoder.hpp"
#include "engine/frontend/binary/effects.hpp"
#include "engine/frontend/binary/effects_masks.hpp"

namespace cyclecast {
namespace {

constexpr Register x86_accumulator = 0;

class X86Instruction {
 public:
  X86Instruction(const InstructionView& view, Decoded& decoded)
      : view_(view), decoded_(decoded), stem_(view.spelling.mnemonic), address_(x86_address_operand(view)) {
    for (int operand = 0; operand < view.operands(); ++operand) {
      if (!in_address(operand)) vector_bytes_ = std::max(vector_bytes_, register_bytes(operand));
    }
    if (vector_bytes_ > 0 && stem_.starts_with('v')) stem_.remove_prefix(1);
  }

  void decode() {
    view_.list_registers(decoded_, address_, address_ < 0 ? address_ : address_ + x86_address_operands);
    vector_bytes_ > 0 ? classify_vector() : classify_general();
    if (address_ >= 0 && (view_.description.mayLoad() || view_.description.mayStore())) describe_access();
    if (vector_bytes_ == 0) describe_general();
    if (vector_bytes_ > 0 && is_any(stem_, {"movq", "movd"})) assign({.a = source(0)});
    break_false_dependencies();
    describe_flags();
    const bool swaps_with_memory = stem_ == "xchg" && address_ >= 0;
    if (swaps_with_memory || (decoded_.access && decoded_.shown.text.starts_with("lock")))
      decoded_.type.kind = atomic;
  }

 private:
  using enum InstructionKind;

  [[nodiscard]] bool in_address(int operand) const {
    return address_ >= 0 && operand >= address_ && operand < address_ + x86_address_operands;
  }

  [[nodiscard]] int register_bytes(int operand) const {
    const auto name = view_.name(operand);
    return name.starts_with("ZMM") ? 64 : name.starts_with("YMM") ? 32 : name.starts_with("XMM") ? 16 : 0;
  }

  [[nodiscard]] bool has(std::initializer_list<std::string_view> prefixes) const {
    return starts_with_any(stem_, prefixes);
  }

  // For a conversion, the suffix of its source.
  [[nodiscard]] std::string_view suffix() const {
    const auto part = has({"cvt"}) ? stem_.substr(0, stem_.find('2')) : stem_;
    return part.substr(part.size() - std::min<std::size_t>(2, part.size()));
  }

  [[nodiscard]] bool is_integer_vector() const { return has({"p"}) && !has({"perm"}); }

  [[nodiscard]] InstructionKind vector_kind() const {
    if (has({"gather", "pgather"})) return gather;
    if (has({"scatter", "pscatter"})) return scatter;
    if (has({"maskmov", "pmaskmov"})) return view_.description.mayStore() ? masked_store : other;
    if (has({"fmadd", "fmsub", "fnmadd", "fnmsub"})) return fma;
    if (has({"add", "sub", "hadd", "hsub", "padd", "psub"})) return add;
    if (has({"mul"})) return multiply;
    if (has({"div"})) return divide;
    if (has({"sqrt"})) return sqrt;
    if (has({"rcp", "rsqrt"})) return estimate;
    if (has({"min", "max"})) return minmax;
    if (has({"cmp"})) return compare;
    if (has({"blendv", "blendm", "pblendm"})) return blend;
    if (is_masked() && address_ < 0 && has({"movap", "movup", "movdq", "movsd", "movss"})) return blend;
    if (has({"and", "or", "xor", "pand", "por", "pxor", "pternlog"})) return logic;
    if (has({"shufp", "unpck", "permil", "pshuf", "punpck", "palignr", "movlh", "movhl"})) return shuffle;
    if (has({"perm", "shuff", "shufi", "align"})) return permute;
    if (has({"cvt"})) return convert;
    return has({"movap", "movup", "movdq"}) && !is_masked() ? move : other;
  }

  [[nodiscard]] bool is_masked() const { return mentions(view_.spelling.operands, "{k"); }

  void classify_vector() {
    const auto ending = is_integer_vector() ? "" : suffix();
    const int element = is_any(ending, {"pd", "sd"})   ? 8
                        : is_any(ending, {"ps", "ss"}) ? 4
                        : is_any(ending, {"ph", "sh"}) ? 2
                                                       : 0;
    const bool scalar =
        (is_any(ending, {"sd", "ss", "sh", "si"}) && !has({"broadcast"})) || is_any(stem_, {"movq", "movd"});
    const auto precision = element == 8 ? Precision::f64 : element > 0 ? Precision::f32 : Precision::integer;
    decoded_.type = {vector_kind(), precision, scalar ? InstructionClass::scalar : 8 * vector_bytes_};
    decoded_.shown.vector_bytes = scalar ? 0 : vector_bytes_;
    decoded_.sums_lanes = has({"hadd", "hsub"});
    if (element > 0) {
      decoded_.shown.operations = operations_of(decoded_.type.kind, scalar ? 1 : vector_bytes_ / element);
    }
  }

  void classify_general() {
    const auto kind = has({"nop", "endbr"})            ? nop
                      : is_any(stem_, {"imul", "mul"}) ? multiply
                      : is_any(stem_, {"idiv", "div"}) ? divide
                      : is_register_copy()             ? move
                      : stem_ == "lea"                 ? address
                                                       : other;
    decoded_.type = {kind, Precision::integer, InstructionClass::scalar};
    decoded_.is_x87 = has({"f"});
    const auto x87_kind = has({"fadd", "fsub"}) ? add
                          : has({"fmul"})       ? multiply
                          : has({"fdiv"})       ? divide
                          : has({"fsqrt"})      ? sqrt
                                                : other;
    decoded_.shown.operations = operations_of(x87_kind, 1);

    const bool has_immediate = view_.operands() > 0 && !view_.is_register(view_.operands() - 1);
    if (is_any(stem_, {"cmp", "test"}) && !(address_ >= 0 && has_immediate)) {
      decoded_.fuses_from = BranchFusion::compare;
    } else if (is_any(stem_, {"add", "sub", "and", "inc", "dec"}) && !view_.description.mayStore()) {
      decoded_.fuses_from = BranchFusion::arithmetic;
    }
  }

  [[nodiscard]] bool is_register_copy() const {
    return starts_with_any(view_.opcode, {"MOV64rr", "MOV32rr"});
  }

  [[nodiscard]] Sum address_sum() const {
    const bool on_stack = view_.whole(address_) == reg::stack_pointer;  // Then the symbol is an immediate.
    const auto reference = on_stack ? SymbolReference{} : view_.reference;
    return {.first = view_.whole(address_),
            .second = view_.whole(address_ + 2),
            .second_scale = view_.immediate(address_ + 1),
            .constant = std::int64_t(std::uint64_t(view_.immediate(address_ + 3)) + reference.addend),
            .symbol = reference.symbol};
  }

  [[nodiscard]] int memory_bytes() const {
    static constexpr std::array<std::pair<std::string_view, int>, 8> sizes{{{"zmmword ptr", 64},
                                                                            {"ymmword ptr", 32},
                                                                            {"xmmword ptr", 16},
                                                                            {"tbyte ptr", 10},
                                                                            {"qword ptr", 8},
                                                                            {"dword ptr", 4},
                                                                            {"word ptr", 2},
                                                                            {"byte ptr", 1}}};
    for (const auto& [word, bytes] : sizes) {
      if (view_.spelling.operands.find(word) != std::string::npos) return bytes;
    }
    return 8;
  }

  [[nodiscard]] int element_bytes(int bytes) const {
    if (vector_bytes_ == 0 || decoded_.type.bits == InstructionClass::scalar) return bytes;
    if (is_any(stem_, {"movhps", "movlps", "movddup"})) return 8;
    if (decoded_.type.precision != Precision::integer)
      return decoded_.type.precision == Precision::f64 ? 8 : 4;
    if (has({"pmovsx", "pmovzx"})) return letter_bytes(stem_[stem_.size() - 2]);
    if (has({"cvt"})) return suffix() == "qq" ? 8 : 4;
    if (stem_.ends_with("64") || stem_.ends_with("32")) return stem_.ends_with("64") ? 8 : 4;
    return is_integer_vector() && decoded_.type.kind != logic ? letter_bytes(stem_.back()) : 0;
  }

  static int letter_bytes(char letter) {
    return letter == 'q' ? 8 : letter == 'd' ? 4 : letter == 'w' ? 2 : letter == 'b' ? 1 : 0;
  }

  void describe_access() {
    if (has({"prefetch", "clflush", "clwb"})) return;
    const auto kind = decoded_.type.kind;
    DecodedAccess access{.address = address_sum(), .general = vector_bytes_ == 0};
    auto& operand = access.operand;
    operand.stores = view_.description.mayStore();
    operand.loads =
        view_.description.mayLoad() && kind != masked_store && !(has({"movnt"}) && operand.stores);
    operand.non_temporal = operand.stores && has({"movnt"});
    operand.bytes = memory_bytes();
    operand.element_bytes = std::min(operand.bytes, element_bytes(operand.bytes));
    access.element_is_guess =
        operand.element_bytes == 0 || has({"movups", "movaps", "movntps", "movdq", "movhps", "movlps"});
    operand.gathers = kind == gather || kind == scatter;
    if (operand.gathers) {
      const int index_bytes = stem_[stem_.find("er") + 2] == 'q' ? 8 : 4;
      operand.element_bytes = std::max(4, element_bytes(8));
      access.parts = std::max(
          1, std::min(vector_bytes_ / operand.element_bytes, register_bytes(address_ + 2) / index_bytes));
      operand.bytes = access.parts * operand.element_bytes;
    } else if (only_moves(operand)) {
      decoded_.type.kind = operand.stores ? store : load;
    }
    decoded_.access = access;
  }

  [[nodiscard]] bool only_moves(const MemoryOperand& operand) const {
    if (operand.stores) return has({"mov", "extractf", "extracti", "kmov"});
    const bool merges = std::ranges::any_of(decoded_.reads, reg::is_vector);
    return has({"mov", "broadcast", "pbroadcastd", "pbroadcastq", "lddqu", "kmov"}) && !merges;
  }

  // The operands that it reads, in Intel's order.
  [[nodiscard]] Sum source(int wanted) const {
    int seen = 0;
    if (uses_accumulator() && seen++ == wanted) return {.first = x86_accumulator};
    for (int operand = view_.results(); operand < view_.operands(); ++operand) {
      if (in_address(operand) && (operand != address_ || !view_.description.mayLoad())) continue;
      if (seen++ != wanted) continue;
      if (in_address(operand)) return {.first = reg::loaded};
      if (view_.is_register(operand) || address_ >= 0 || view_.reference.symbol < 0)
        return view_.value(operand);
      return {.constant = view_.reference.addend, .symbol = view_.reference.symbol};
    }
    return {.constant = 1};  // As in a shift by one.
  }

  // Short encodings such as ADD64i32 name no register.
  [[nodiscard]] bool uses_accumulator() const {
    return view_.results() == 0 && address_ < 0 && (view_.opcode.ends_with("i32") || stem_ == "cdqe");
  }

  void assign(Assignment assignment) {
    assignment.target = view_.results() > 0  ? view_.whole(0)
                        : uses_accumulator() ? x86_accumulator
                                             : reg::stored;
    if (assignment.target != reg::none) decoded_.assignments.push_back(assignment);
  }

  static Sum negated(Sum sum) {
    sum.first_scale = -1;
    sum.constant = std::int64_t(0 - std::uint64_t(sum.constant));
    sum.symbol = -1;
    return sum;
  }

  void describe_general() {
    if (is_any(stem_, {"push", "pop"})) return describe_stack_operation();
    if (address_ < 0 && has({"stos", "movs"}) && mentions(view_.spelling.operands, "ptr")) {
      decoded_.shown.callee = has({"stos"}) ? "memset" : "memcpy";
    } else if (stem_ == "lea") {
      view_.list_registers(decoded_);
      assign({.a = address_sum()});
    } else if (stem_ == "xchg" && view_.results() == 2) {
      decoded_.assignments = {{view_.whole(0), view_.value(1)}, {view_.whole(1), view_.value(0)}};
    } else if (const auto assignment = arithmetic()) {
      assign(*assignment);
    }
  }

  [[nodiscard]] std::optional<Assignment> arithmetic() const {
    using enum Assignment::Kind;
    const Sum a = source(0), b = source(1);
    const bool by_constant = b.first == reg::none && !view_.opcode.ends_with("CL");
    if (is_any(stem_, {"mov", "movabs", "movsx", "movsxd", "movzx", "cdqe"})) {
      return view_.results() > 0 || address_ >= 0 || stem_ == "cdqe" ? std::optional(Assignment{.a = a})
                                                                     : std::nullopt;
    }
    // Compilers add a small constant to an aligned value with `or`.
    if (stem_ == "add" || (stem_ == "or" && by_constant && b.constant > 0))
      return Assignment{.a = a, .addend = b};
    if (stem_ == "sub") return Assignment{.a = a, .addend = negated(b)};
    if (stem_ == "inc" || stem_ == "dec")
      return Assignment{.a = a, .addend = {.constant = stem_ == "inc" ? 1 : -1}};
    if (stem_ == "neg" || stem_ == "not")
      return Assignment{.a = negated(a), .addend = {.constant = stem_ == "not" ? -1 : 0}};
    if (stem_ == "xor" && a.first == b.first) return Assignment{};
    if (stem_ == "imul" && view_.results() > 0) return Assignment{.a = a, .kind = product, .b = b};
    if (stem_ == "shl" && by_constant)
      return Assignment{.a = a, .kind = product, .b = {.constant = power_of_two(b.constant)}};
    if (is_any(stem_, {"sar", "shr"}) && by_constant) return Assignment{.a = a, .kind = shift_right, .b = b};
    if (stem_ == "and" && by_constant) return Assignment{.a = a, .kind = mask, .b = b};
    if (has({"cmov"})) return Assignment{.a = a, .kind = choice, .b = b};
    if (has({"set"})) return Assignment{.kind = choice, .b = {.constant = 1}};
    if (is_any(stem_, {"adc", "sbb"}) && by_constant) {
      return Assignment{.a = stem_ == "adc" ? b : negated(b), .kind = choice, .addend = a};
    }
    return std::nullopt;
  }

  // The stack engine updates the pointer without a dependency.
  void describe_stack_operation() {
    const bool push = stem_ == "push";
    decoded_.type.kind = push ? store : load;
    decoded_.access = {.operand = {.loads = !push, .stores = push, .bytes = 8, .element_bytes = 8},
                       .address = {.first = reg::stack_pointer, .constant = push ? -8 : 0},
                       .general = true};
    decoded_.assignments = {{reg::stack_pointer, {.first = reg::stack_pointer, .constant = push ? -8 : 8}}};
    if (address_ < 0 && view_.whole(0) != reg::none) {
      decoded_.assignments.push_back(push ? Assignment{reg::stored, view_.value(0)}
                                          : Assignment{view_.whole(0), {.first = reg::loaded}});
    }
    std::erase(decoded_.reads, reg::stack_pointer);
    std::erase(decoded_.writes, reg::stack_pointer);
  }

  // Cores rename the carry apart from the other flags.
  void describe_flags() {
    if (has({"j", "cmov", "set"})) {
      constexpr int below = 2, not_below = 3, not_above = 6, above = 7;  // As encoded.
      const auto condition = view_.immediate(view_.operands() - 1);
      decoded_.flags_read = condition == below || condition == not_below   ? Flags::carry
                            : condition == above || condition == not_above ? Flags::all
                                                                           : Flags::others;
    }
    if (is_any(stem_, {"adc", "sbb", "adcx"})) decoded_.flags_read = Flags::carry;
    if (is_any(stem_, {"adcx", "clc", "stc", "bt", "bts", "btr", "btc"}))
      decoded_.flags_written = Flags::carry;
    if (stem_ == "adox") decoded_.flags_read = Flags::others;
    if (is_any(stem_, {"inc", "dec", "adox"})) decoded_.flags_written = Flags::others;
    decoded_.merges = view_.results() > 0 && starts_with_any(view_.opcode, {"SETCC", "MOV8r", "MOV16r"});
  }

  void break_false_dependencies() {
    if (has({"vzero"})) {
      decoded_.type.kind = nop;
      decoded_.writes.clear();
    }
    const int last = view_.operands() - 1;
    if (address_ >= 0 || is_masked() || last < 2) return;
    const bool same_sources = view_.is_register(last) && view_.name(last) == view_.name(last - 1);
    const bool zeroes = same_sources && (has({"xor", "pxor", "psub"}) || stem_ == "sub");
    const bool all_ones = same_sources && has({"pcmpeq", "kxnor"});
    if (zeroes || all_ones) decoded_.reads.clear();
    if (zeroes) decoded_.type.kind = move;
  }

  const InstructionView& view_;
  Decoded& decoded_;
  std::string_view stem_;  // The mnemonic without AVX's "v".
  int address_;            // The first of its operands, or -1.
  int vector_bytes_ = 0;
};

}  // namespace

int x86_address_operand(const InstructionView& view) {
  if (view.spelling.mnemonic == "lea") return 1;
  const auto operands = view.description.operands();
  const auto is_memory = [](const auto& each) { return each.OperandType == llvm::MCOI::OPERAND_MEMORY; };
  if (std::ranges::count_if(operands, is_memory) != x86_address_operands) return -1;
  return int(std::ranges::find_if(operands, is_memory) - operands.begin());
}

void decode_x86(const InstructionView& view, Decoded& decoded) {
  X86Instruction(view, decoded).decode();
  if (!describe_mask_effects(view, decoded)) describe_x86_effects(view, decoded);
}

}  // namespace cyclecast
