#include <algorithm>
#include <bit>
#include <cctype>

#include "engine/frontend/binary/decoder.hpp"
#include "engine/frontend/binary/effects.hpp"
#include "engine/frontend/binary/effects_masks.hpp"

namespace cyclecast {
namespace {

int arm_size(char letter) {
  const auto place = std::string_view("bhsdq").find(char(std::tolower(letter)));
  return place != std::string_view::npos ? 1 << place : letter == 'W' ? 4 : letter == 'X' ? 8 : 0;
}

struct Arrangement {
  int element_bytes = 0, lanes = 0;  // No lanes: not a floating-point or vector register.
};

// Of an operand such as "d0", "v0.2d", "z0.s" or "{ v0.2d".
Arrangement arrangement_of(std::string_view operand, int sve_bytes) {
  operand.remove_prefix(std::min(operand.find_first_not_of("{ "), operand.size()));
  if (operand.size() < 2 || std::isdigit(operand[1]) == 0) return {};
  const auto dot = operand.find('.');
  if (dot == operand.npos)
    return operand[0] == 'z' ? Arrangement{1, sve_bytes}
                             : Arrangement{arm_size(operand[0]), arm_size(operand[0]) > 0};
  int lanes = 0;
  auto rest = operand.substr(dot + 1);
  for (; !rest.empty() && std::isdigit(rest[0]) != 0; rest.remove_prefix(1))
    lanes = 10 * lanes + rest[0] - '0';
  const int element = rest.empty() ? 0 : arm_size(rest[0]);
  if (element == 0 || operand[0] == 'p') return {};
  return {element, operand[0] == 'z' ? sve_bytes / element : std::max(1, lanes)};
}

// The first vector or floating-point register among the operands.
Arrangement first_arrangement(std::string_view operands, int sve_bytes) {
  while (true) {
    const auto comma = operands.find(',');
    const auto arrangement = arrangement_of(operands.substr(0, comma), sve_bytes);
    if (arrangement.lanes > 0 || comma == operands.npos) return arrangement;
    operands.remove_prefix(comma + 1);
  }
}

class Aarch64Instruction {
 public:
  Aarch64Instruction(const InstructionView& view, Decoded& decoded)
      : view_(view),
        decoded_(decoded),
        mnemonic_(view.spelling.mnemonic),
        opcode_(view.opcode),
        arrangement_(first_arrangement(view.spelling.operands, view.vector_bytes)) {}

  void decode() {
    classify();
    const bool is_atomic = has({"cas", "swp", "ldadd", "stadd", "ldclr", "stclr", "ldeor", "steor", "ldset",
                                "stset", "ldsm", "stsm", "ldum", "stum"});
    const bool accesses = has({"ld", "st"}) && (view_.description.mayLoad() || view_.description.mayStore());
    if (accesses) describe_access();
    if (is_atomic) decoded_.type.kind = atomic;
    if (accesses) return;
    view_.list_registers(decoded_);
    if (view_.results() == 0 || view_.whole(0) == reg::none) return;
    if (auto assignment =
            reg::is_general(view_.whole(0)) || mnemonic_ == "fmov" ? arithmetic() : std::nullopt) {
      assignment->target = view_.whole(0);
      decoded_.assignments.push_back(*assignment);
    }
  }

 private:
  using enum InstructionKind;

  [[nodiscard]] bool has(std::initializer_list<std::string_view> prefixes) const {
    return starts_with_any(mnemonic_, prefixes);
  }
  [[nodiscard]] bool is(std::initializer_list<std::string_view> mnemonics) const {
    return is_any(mnemonic_, mnemonics);
  }
  [[nodiscard]] bool opcode_has(std::string_view part) const { return mentions(opcode_, part); }

  [[nodiscard]] InstructionKind vector_kind() const {
    if (has({"fadd", "fsub", "fabd", "fcadd"})) return add;
    if (is({"fmul", "fnmul", "fmulx"})) return multiply;
    if (is({"fmla", "fmls", "fmad", "fmsb", "fmadd", "fmsub", "fcmla"}) || has({"fnm"})) return fma;
    if (has({"fdiv"})) return divide;
    if (has({"fsqrt"})) return sqrt;
    if (is({"frecpe", "frsqrte"})) return estimate;
    if (is({"fmin", "fmax", "fminnm", "fmaxnm"})) return minmax;
    if (has({"fcm"}) && !has({"fcmp"})) return compare;
    if (is({"bsl", "bit", "bif", "sel"})) return blend;
    if (is({"and", "orr", "eor", "bic", "orn"})) return logic;
    if (has({"zip", "uzp", "trn"}) || is({"ext"})) return shuffle;
    if (is({"tbl", "tbx"})) return permute;
    if (has({"fcvt", "scvtf", "ucvtf"})) return convert;
    const bool copies =
        is({"mov", "fmov"}) && starts_with_any(opcode_, {"ORRv", "ORR_ZZZ", "FMOVDr", "FMOVSr"});
    return copies ? move : other;
  }

  void classify() {
    if (arrangement_.lanes == 0 || decoded_.flow != Flow::next) return classify_general();
    const auto [element, lanes] = arrangement_;
    const auto precision = !has({"f"}) ? Precision::integer : element == 8 ? Precision::f64 : Precision::f32;
    const int bytes = lanes > 1 || element == 16 ? element * lanes : 0;
    decoded_.type = {vector_kind(), precision,
                     bytes == 0 ? InstructionClass::scalar : std::max(128, 8 * bytes)};
    decoded_.shown.vector_bytes = bytes;
    decoded_.sums_lanes = is({"fadda", "faddv"});
    decoded_.is_prefix = is({"movprfx"});
    const int summed = view_.vector_bytes / element - int(mnemonic_ == "faddv");
    decoded_.shown.operations = operations_of(decoded_.type.kind, decoded_.sums_lanes ? summed : lanes);
  }

  void classify_general() {
    const auto kind = is({"nop", "hint", "bti", "paciasp", "autiasp"})       ? nop
                      : is({"sdiv", "udiv"})                                 ? divide
                      : is({"mul", "madd", "msub"})                          ? multiply
                      : is({"mov"}) && is_any(opcode_, {"ORRXrs", "ORRWrs"}) ? move
                                                                             : other;
    decoded_.type = {kind, Precision::integer, InstructionClass::scalar};
    if (is({"cmp", "cmn", "tst"})) decoded_.fuses_from = BranchFusion::compare;
    if (is({"subs", "adds", "ands"})) decoded_.fuses_from = BranchFusion::arithmetic;
  }

  // The operand that holds the base address. Only bases may be the stack pointer.
  [[nodiscard]] int find_base() const {
    const auto operands = view_.description.operands();
    for (int operand = view_.results(); operand < int(operands.size()); ++operand) {
      if (!view_.is_register(operand) || operands[operand].RegClass < 0) continue;
      const auto& registers = *view_.mc.registers;
      if (std::string_view(registers.getRegClassName(&registers.getRegClass(operands[operand].RegClass))) ==
          "GPR64sp")
        return operand;
    }
    return std::max(0, view_.operands() - 2);  // A vector of addresses, or a literal.
  }

  void describe_access() {
    const int base = find_base();
    const bool literal = opcode_.starts_with("LDR") && opcode_.ends_with('l');
    DecodedAccess access{
        .operand = {.loads = view_.description.mayLoad(), .stores = view_.description.mayStore()},
        .address = literal ? Sum{.constant = view_.reference.addend, .symbol = view_.reference.symbol}
                           : Sum{.first = view_.whole(base)},
        .general = arrangement_.lanes == 0};
    access.operand.non_temporal = has({"stnp", "stnt"});
    view_.list_registers(decoded_, literal ? 1 : base, view_.operands());
    decoded_.type.kind = access.operand.stores ? store : load;

    const bool structured = mnemonic_.find_first_of("1234") != mnemonic_.npos;
    if (structured && mentions(view_.spelling.operands, "z")) {
      describe_sve_access(access, base);
    } else if (structured) {
      describe_neon_access(access, base);
    } else if (opcode_.ends_with("XI")) {
      access.operand.bytes = opcode_.ends_with("ZXI") ? view_.vector_bytes : view_.vector_bytes / 8;
      access.address.constant = view_.immediate(base + 1) * access.operand.bytes;
    } else {
      describe_plain_access(access, base, literal);
    }
    if (structured && has({"ld2", "ld3", "ld4", "st2", "st3", "st4"})) decoded_.type.kind = other;
    access.element_is_guess = access.operand.element_bytes == 0;
    decoded_.access = access;
  }

  void write_back(DecodedAccess& access, Sum increment) {
    access.written_back = access.address.first;
    std::erase(decoded_.writes, access.written_back);
    decoded_.assignments.push_back(
        {.target = access.written_back, .a = {.first = access.written_back}, .addend = increment});
  }

  void describe_plain_access(DecodedAccess& access, int base, bool literal) {
    const bool updates = opcode_.ends_with("pre") || opcode_.ends_with("post");
    const int data = updates ? 1 : 0;
    const char last = mnemonic_.back();
    const int size = last == 'b' ? 1 : last == 'h' ? 2 : last == 'w' ? 4 : general_bytes(data);
    access.parts = last == 'p' || mnemonic_ == "ldpsw" ? 2 : 1;
    access.operand.bytes = access.parts * size;
    access.operand.element_bytes = size == 16 ? 0 : size;

    const bool scaled = access.parts == 2 || opcode_.ends_with("ui");
    const std::int64_t offset = view_.immediate(base + 1) * (scaled ? size : 1);
    if (opcode_has("ro")) {
      access.address.second = view_.whole(base + 1);
      access.address.second_scale = view_.immediate(base + 3) != 0 ? size : 1;
    } else if (!literal && !opcode_.ends_with("post")) {
      access.address.constant = std::int64_t(std::uint64_t(offset) + view_.reference.addend);
    }
    for (int part = 0; part < access.parts && size <= 8 && access.operand.loads != access.operand.stores;
         ++part) {
      if (access.operand.stores) {
        decoded_.assignments.push_back({reg::stored + part, view_.value(data + part)});
      } else if (view_.whole(data + part) != reg::none) {
        decoded_.assignments.push_back({view_.whole(data + part), {.first = reg::loaded + part}});
      }
    }
    if (updates) write_back(access, {.constant = offset});
  }

  [[nodiscard]] int general_bytes(int operand) const {
    const auto name = view_.name(operand);
    return name.empty() || name == "FP" || name == "LR" || arm_size(name[0]) == 0 ? 8 : arm_size(name[0]);
  }

  void describe_neon_access(DecodedAccess& access, int base) {
    const int data = opcode_.ends_with("POST") ? 1 : 0;
    const bool one_element = mnemonic_.back() == 'r' || opcode_[3] == 'i';
    access.parts = view_.is_register(data)
                       ? int(view_.mc.whole_registers[view_.inst.getOperand(data).getReg().id()].size())
                       : 1;
    access.operand.element_bytes = arrangement_.element_bytes;
    access.operand.bytes = access.parts * arrangement_.element_bytes * (one_element ? 1 : arrangement_.lanes);
    if (one_element && access.operand.loads && opcode_[3] == 'i') decoded_.type.kind = other;
    if (data == 0) return;
    const bool by_register = view_.whole(base + 1) != reg::none;
    write_back(access, by_register ? view_.value(base + 1) : Sum{.constant = access.operand.bytes});
  }

  void describe_sve_access(DecodedAccess& access, int base) {
    auto& operand = access.operand;
    operand.element_bytes = std::max(1, mnemonic_.back() == 'w' ? 4 : arm_size(mnemonic_.back()));
    access.parts = std::max(
        1, int(view_.is_register(0) ? view_.mc.whole_registers[view_.inst.getOperand(0).getReg().id()].size()
                                    : 1));
    operand.bytes = has({"ld1rq"}) ? 16
                    : has({"ld1ro"})
                        ? 32
                        : operand.element_bytes * (has({"ld1r"}) ? 1 : access.parts * arrangement_.lanes);
    operand.gathers = reg::is_vector(view_.whole(base)) || reg::is_vector(view_.whole(base + 1));
    access.address.second = view_.whole(base + 1);
    access.address.second_scale = operand.gathers && !opcode_has("SCALED") ? 1 : operand.element_bytes;
    access.address.constant =
        view_.immediate(base + 1) * (operand.gathers ? operand.element_bytes : operand.bytes);
    if (!operand.gathers) return;
    access.parts = std::max(1, arrangement_.lanes);
    decoded_.type.kind = operand.stores ? scatter : gather;
    decoded_.type.precision = operand.element_bytes == 8 ? Precision::f64 : Precision::f32;
  }

  [[nodiscard]] Sum scaled(int operand, std::int64_t factor) const {
    const auto constant = std::int64_t(std::uint64_t(view_.immediate(operand)) * factor);
    return {.first = view_.whole(operand), .first_scale = factor, .constant = constant};
  }

  [[nodiscard]] std::optional<Assignment> arithmetic() const {
    using enum Assignment::Kind;
    const auto named = [&](std::initializer_list<std::string_view> prefixes) {
      return starts_with_any(opcode_, prefixes);
    };
    const Sum a = view_.value(1);
    if (named({"ADR"}) && view_.reference.symbol >= 0) {
      // After adrp, the instruction with the low bits brings the addend.
      return Assignment{.a = {.constant = opcode_ == "ADRP" ? 0 : view_.reference.addend,
                              .symbol = view_.reference.symbol}};
    }
    if (named({"ADDX", "ADDW", "ADDSX", "ADDSW"})) return add_or_subtract(1);
    if (named({"SUBX", "SUBW", "SUBSX", "SUBSW"})) return add_or_subtract(-1);
    if (named({"MOVZ"})) return Assignment{.a = scaled(1, power_of_two(view_.immediate(2)))};
    if (named({"MOVN"}))
      return Assignment{.a = {.constant = ~scaled(1, power_of_two(view_.immediate(2))).constant}};
    if (named({"MOVK"})) return Assignment{.a = a, .addend = scaled(2, power_of_two(view_.immediate(3)))};
    if (named({"ORRXrs", "ORRWrs"}) && is({"mov"})) return Assignment{.a = view_.value(2)};
    if (named({"FMOVXDr", "FMOVDXr", "FMOVWSr", "FMOVSWr"})) return Assignment{.a = a};
    if (named({"ORRXri", "ORRWri", "ANDXri", "ANDWri"})) {
      const Sum bits{.constant = logical_constant(view_.immediate(2), opcode_[3] == 'X')};
      return named({"ORR"}) ? Assignment{.a = a, .addend = bits}
                            : Assignment{.a = a, .kind = mask, .b = bits};
    }
    if (named({"UBFM", "SBFM"})) return bit_field();
    if (named({"MADD", "SMADDL", "UMADDL", "MSUB", "SMSUBL", "UMSUBL"})) {
      return Assignment{.a = scaled(1, opcode_has("SUB") ? -1 : 1),
                        .kind = product,
                        .b = view_.value(2),
                        .addend = view_.value(3)};
    }
    if (named({"CSEL", "CSINC"})) {
      return Assignment{
          .a = a, .kind = choice, .b = {.first = view_.whole(2), .constant = named({"CSINC"}) ? 1 : 0}};
    }
    return vector_length_arithmetic();
  }

  [[nodiscard]] std::optional<Assignment> add_or_subtract(int sign) const {
    const std::int64_t modifier = view_.immediate(3);
    const bool extends = opcode_has("rx");
    if (!extends && modifier >= 64) return std::nullopt;  // A shift to the right.
    auto addend =
        scaled(2, std::int64_t(std::uint64_t(power_of_two(extends ? modifier & 7 : modifier)) * sign));
    if (view_.reference.symbol >= 0) addend.constant = view_.reference.addend;
    return Assignment{.a = view_.value(1), .addend = addend};
  }

  [[nodiscard]] std::optional<Assignment> bit_field() const {
    const std::int64_t rotation = view_.immediate(2), top = view_.immediate(3),
                       size = opcode_[4] == 'X' ? 64 : 32;
    if (top < 15) return std::nullopt;  // Narrow enough to wrap round.
    if (top < rotation) return Assignment{.a = scaled(1, power_of_two(size - rotation))};
    if (rotation == 0) return Assignment{.a = view_.value(1)};
    return Assignment{
        .a = view_.value(1), .kind = Assignment::Kind::shift_right, .b = {.constant = rotation}};
  }

  [[nodiscard]] std::optional<Assignment> vector_length_arithmetic() const {
    const int length = view_.vector_bytes;
    if (is({"rdvl"})) return Assignment{.a = scaled(1, length)};
    if (is({"addvl", "addpl"}))
      return Assignment{.a = view_.value(1), .addend = scaled(2, is({"addvl"}) ? length : length / 8)};
    constexpr int all_lanes = 31;
    const int last = view_.operands() - 1;
    if (!opcode_.ends_with("PiI") && !opcode_.ends_with("PiWdI")) return std::nullopt;
    if (view_.immediate(last - 1) != all_lanes) return std::nullopt;
    const int lanes = length / std::max(1, mnemonic_.back() == 'w' ? 4 : arm_size(mnemonic_.back()));
    if (has({"cnt"})) return Assignment{.a = scaled(last, lanes)};
    return Assignment{.a = view_.value(1), .addend = scaled(last, opcode_has("DEC") ? -lanes : lanes)};
  }

  const InstructionView& view_;
  Decoded& decoded_;
  std::string_view mnemonic_, opcode_;
  Arrangement arrangement_;
};

}  // namespace

std::int64_t logical_constant(std::int64_t encoded, bool wide) {
  const auto length = std::bit_width(unsigned(((encoded >> 6) & 0x40) | (~encoded & 0x3f)));
  if (length < 2) return 0;
  const unsigned size = 1U << (length - 1), rotation = (encoded >> 6) & (size - 1);
  std::uint64_t pattern = ~std::uint64_t{0} >> (63 - (encoded & (size - 1)));
  for (unsigned width = size; width < 64; width *= 2) pattern |= pattern << width;
  pattern = std::rotr(pattern, int(rotation));
  return wide ? std::int64_t(pattern) : std::int32_t(pattern);
}

void decode_aarch64(const InstructionView& view, Decoded& decoded) {
  Aarch64Instruction(view, decoded).decode();
  if (!describe_mask_effects(view, decoded)) describe_aarch64_effects(view, decoded);
}

}  // namespace cyclecast
