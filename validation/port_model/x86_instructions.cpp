// Registers: rdi counts trips, rsi points to the data, rax is zero, rdx is the cursor; vectors 0 to 11 are
// the loops', 12 is a gather's mask, 13 its indices, 15 the constant.
#include <fmt/core.h>

#include <algorithm>

#include "validation/port_model/instruction_set.hpp"

namespace cyclecast {
namespace {

class X86Instructions : public InstructionSet {
 public:
  X86Instructions(int vector_bits, Extensions extensions) : vector_bits_(vector_bits), has_(extensions) {}

  [[nodiscard]] std::vector<int> widths() const override {
    std::vector<int> all{InstructionClass::scalar, 128};
    for (int bits = 256; has_.avx && bits <= vector_bits_; bits *= 2) all.push_back(bits);
    return all;
  }
  [[nodiscard]] int registers() const override { return mask; }

  [[nodiscard]] std::string compute(const InstructionClass& type, int target, int a, int b) const override {
    using enum InstructionKind;
    const bool scalar = type.bits == InstructionClass::scalar, masks = type.bits == 512;
    const auto to = vector(type, target), first = vector(type, a), second = vector(type, b);
    const auto binary = [&](std::string_view stem) {
      return has_.avx ? fmt::format("v{}{} {}, {}, {}\n", stem, suffix(type), second, first, to)
                      : fmt::format("{}{} {}, {}\n", stem, suffix(type), second, to);
    };
    const auto unary = [&](std::string_view stem) {
      return fmt::format("{}{}{} {}, {}\n", vex(), stem, suffix(type), first, to);
    };
    switch (type.kind) {
      case add:
        return binary("add");
      case multiply:
        return binary("mul");
      case fma:
        return has_.fma ? binary("fmadd231") : "";
      case divide:
        return binary("div");
      case sqrt:
        return scalar && has_.avx ? fmt::format("vsqrt{0} {1}, {1}, {2}\n", suffix(type), first, to)
                                  : unary("sqrt");
      case minmax:
        return binary("max");
      case compare:
        return masks ? "" : binary("cmplt");
      case blend:
        return scalar || masks || !has_.avx
                   ? ""
                   : fmt::format("vblendv{0} {1}, {1}, {2}, {3}\n", suffix(type), second, first, to);
      case logic:
        return scalar ? "" : binary("and");
      case shuffle:
        return scalar ? "" : binary("unpckl");
      case permute:
        return type.bits < 256 || !has_.avx2 ? "" : fmt::format("vpermpd $27, {}, {}\n", first, to);
      case move:
        return scalar ? "" : unary("mova");
      case gather:
      case scatter:
        return scalar || !has_.avx2 ? "" : indexed(type, target);
      default:
        return "";
    }
  }

  [[nodiscard]] std::string access(const InstructionClass& type, int which, int offset,
                                   int element) const override {
    const bool general = type.precision == Precision::integer;
    const auto place = fmt::format("{}(%rsi,%rax)", offset + element * operand_bytes(type));
    const auto value = general ? fmt::format("%r{}", 8 + which % 4) : vector(type, which);
    if (type.kind == InstructionKind::masked_store) {
      const bool exists = has_.avx && (type.bits == 128 || type.bits == 256);
      return exists ? fmt::format("vmaskmovpd {}, {}, {}\n", value, vector(type, mask), place) : "";
    }
    const auto mnemonic =
        general ? "mov" : fmt::format("{}mov{}{}", vex(), type.bits > 0 ? "u" : "", suffix(type));
    return type.kind == InstructionKind::load ? fmt::format("{} {}, {}\n", mnemonic, place, value)
                                              : fmt::format("{} {}, {}\n", mnemonic, value, place);
  }

  [[nodiscard]] std::string light_mix() const override {
    const InstructionClass logic{InstructionKind::logic, Precision::f64, 128};
    return "lea 1(%rax), %r8\nxor %ecx, %ecx\nmov (%rsi), %r9\n" + compute(logic, 0, constant, constant) +
           "xor %ecx, %ecx\nmov 8(%rsi), %r10\n" + compute(logic, 1, constant, constant) + "mov %rax, %r11\n";
  }

  [[nodiscard]] std::string renamed_mix() const override { return "xor %r8d, %r8d\nxor %r9d, %r9d\n"; }
  [[nodiscard]] std::string integer_sum() const override { return "test %r10, %r11\n"; }
  [[nodiscard]] std::string indexed_chase() const override {
    return fmt::format("mov {}(%rsi,%rax,8), %rax\n", probe_data::zero);
  }
  [[nodiscard]] std::string atomic_sum() const override {
    return fmt::format("lock add %rax, {}(%rsi)\n", probe_data::cell);
  }
  [[nodiscard]] std::vector<EverydayInstruction> everyday() const override {
    return has_.avx2 ? everyday_x86_instructions(vector_bits_) : std::vector<EverydayInstruction>{};
  }

  [[nodiscard]] std::string integer_reload() const override {
    return fmt::format("mov {0}(%rsi), %r8\nadd %rdi, %r8\nmov %r8, {0}(%rsi)\n", probe_data::cell);
  }

  [[nodiscard]] std::string tossed_branch() const override {
    return fmt::format(
        "add $4, %edx\nand ${}, %edx\nmov %edx, {}(%rsi)\n{}ucomiss {}(%rsi,%rdx), %xmm14\nja 2f\ninc "
        "%r8\n2:\n",
        probe_data::toss_bytes - 1, probe_data::cursor, vex(), probe_data::tosses);
  }

  [[nodiscard]] std::string loop(const std::string& name, const InstructionClass& type,
                                 const std::string& body) const override {
    const InstructionClass whole{InstructionKind::load,
                                 type.precision == Precision::f32 ? Precision::f32 : Precision::f64,
                                 std::max(128, type.bits)};
    const int values = whole.precision == Precision::f32 ? probe_data::floats : probe_data::doubles;
    auto text =
        start(name) +
        fmt::format("xor %eax, %eax\nmov $7, %r10d\nmov $1000003, %r11d\nmov %r11, %r8\nmov {}(%rsi), %edx\n",
                    probe_data::cursor);
    for (int which = constant; which < registers(); ++which) text += access(whole, which, values, 0);
    text += access(whole, indices, probe_data::narrow_indices, 0);
    text += has_.avx ? fmt::format("vxorps %xmm14, %xmm14, %xmm14\nvcmpeqps {0}, {0}, {1}\n",
                                   vector(masked(whole), 14), vector(masked(whole), mask))
                     : "xorps %xmm14, %xmm14\n";
    return text +
           fmt::format(".p2align 6\n1:\n{}dec %rdi\njne 1b\n{}ret\n", body, has_.avx ? "vzeroupper\n" : "");
  }

  [[nodiscard]] std::string call_loop(const std::string& name, const InstructionClass& type,
                                      const std::string& callee, bool chained) const override {
    const auto first = vector(type, 0), second = vector(type, 1);
    const auto load = fmt::format("{}mov{}{}", vex(), type.bits > 0 ? "u" : "", suffix(type));
    auto text = start(name) + "push %rbx\npush %rbp\npush %r12\nmov %rdi, %rbx\nmov %rsi, %rbp\n";
    text += fmt::format("xor %r12d, %r12d\n.p2align 6\n1:\n{} {}(%rbp,%r12), {}\n", load,
                        probe_data::arguments, second);
    // Bits of the argument that the result selects, joined with all of its bits: the argument, but late.
    text += !chained ? fmt::format("{}movaps {}, {}\n", vex(), second, first)
            : has_.avx
                ? fmt::format("vandnps {1}, {0}, {2}\nvorps {1}, {2}, {0}\n", first, second, vector(type, 2))
                : "andps %xmm1, %xmm0\norps %xmm1, %xmm0\n";
    text += fmt::format("{} {}(%rbp), {}\n", load, probe_data::arguments + probe_data::argument_bytes / 2,
                        second);
    text +=
        fmt::format("lea {0}(%rbp), %rdi\nlea {0}+8(%rbp), %rsi\ncall {1}@PLT\n", probe_data::cell, callee);
    text += fmt::format("add ${}, %r12d\nand ${}, %r12d\ndec %rbx\njne 1b\n", operand_bytes(type),
                        probe_data::argument_bytes - 1);
    return text + fmt::format("pop %r12\npop %rbp\npop %rbx\n{}ret\n", has_.avx ? "vzeroupper\n" : "");
  }

  [[nodiscard]] std::string vector_prefix(const InstructionClass& type) const override {
    const char level = type.bits == 128 ? 'b' : type.bits == 512 ? 'e' : has_.avx2 ? 'd' : 'c';
    return fmt::format("_ZGV{}N{}", level, operand_bytes(type) / element_bytes(type));
  }

 private:
  static constexpr int mask = 12, indices = 13;

  static std::string start(const std::string& name) {
    return fmt::format(".globl {0}\n.type {0}, @function\n{0}:\n", name);
  }
  static std::string vector(const InstructionClass& type, int which) {
    return fmt::format("%{}mm{}",
                       type.bits == 512   ? 'z'
                       : type.bits == 256 ? 'y'
                                          : 'x',
                       which == constant ? 15 : which);
  }
  static std::string suffix(const InstructionClass& type) {
    return {type.bits == InstructionClass::scalar ? 's' : 'p', type.precision == Precision::f32 ? 's' : 'd'};
  }
  // A mask in a vector register has at most 256 bits.
  static InstructionClass masked(InstructionClass type) {
    type.bits = std::min(256, type.bits);
    return type;
  }
  [[nodiscard]] std::string_view vex() const { return has_.avx ? "v" : ""; }

  static std::string indexed(const InstructionClass& type, int which) {
    const InstructionClass index_type{.bits = type.precision == Precision::f32 ? type.bits : type.bits / 2};
    const auto place =
        fmt::format("{}(%rsi,{},{})", probe_data::streams, vector(index_type, indices), element_bytes(type));
    const auto value = vector(type, which), fill = std::string("kxnorw %k0, %k0, %k1\n");
    if (type.kind == InstructionKind::scatter)
      return type.bits == 512 ? fill + fmt::format("vscatterd{} {}, {} {{%k1}}\n", suffix(type), value, place)
                              : "";
    const auto clear = fmt::format("vxorps {0}, {0}, {0}\n", vector({}, which));
    if (type.bits == 512)
      return clear + fill + fmt::format("vgatherd{} {}, {} {{%k1}}\n", suffix(type), place, value);
    return clear + fmt::format("vpcmpeqd {0}, {0}, {0}\nvgatherd{1} {0}, {2}, {3}\n", vector(type, mask),
                               suffix(type), place, value);
  }

  int vector_bits_;
  Extensions has_;
};

}  // namespace

std::unique_ptr<InstructionSet> x86_instructions(int vector_bits, Extensions extensions) {
  return std::make_unique<X86Instructions>(vector_bits, extensions);
}

}  // namespace cyclecast
