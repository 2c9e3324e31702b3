// Registers: x0 counts trips, x1 points to the data; vector 30 holds indices and 31 the constant; 8 to 15
// belong to the caller. Neon times the 128-bit classes, and SVE the wider ones and gathers.
#include <fmt/core.h>

#include <algorithm>

#include "validation/port_model/instruction_set.hpp"

namespace cyclecast {
namespace {

class Aarch64Instructions : public InstructionSet {
 public:
  Aarch64Instructions(int vector_bits, Extensions extensions) : sve_bits_(extensions.sve ? vector_bits : 0) {}

  [[nodiscard]] std::vector<int> widths() const override {
    std::vector<int> all{InstructionClass::scalar, 128};
    if (sve_bits_ == 256 || sve_bits_ == 512) all.push_back(sve_bits_);
    return all;
  }
  [[nodiscard]] int registers() const override { return 21; }

  [[nodiscard]] std::string compute(const InstructionClass& type, int target, int a, int b) const override {
    using enum InstructionKind;
    const bool scalar = type.bits == InstructionClass::scalar, sve = type.bits > 128;
    const auto to = vector(type, target), first = vector(type, a), second = vector(type, b);
    const auto binary = [&](std::string_view mnemonic) {
      return fmt::format("{} {}, {}, {}\n", mnemonic, to, first, second);
    };
    const auto predicated = [&](std::string_view mnemonic, const std::string& left) {
      return sve ? fmt::format("{} {}, p0/m, {}, {}\n", mnemonic, to, left, second) : binary(mnemonic);
    };
    const auto bitwise = [&](std::string_view mnemonic) {
      return fmt::format("{} {}, {}, {}\n", mnemonic, bits(type, target), bits(type, a), bits(type, b));
    };
    switch (type.kind) {
      case add:
        return binary("fadd");
      case multiply:
        return binary("fmul");
      case fma:
        return scalar ? fmt::format("fmadd {0}, {1}, {2}, {0}\n", to, first, second)
                      : predicated("fmla", first);
      case divide:
        return predicated("fdiv", to);
      case sqrt:
        return fmt::format("fsqrt {}, {}{}\n", to, sve ? "p0/m, " : "", first);
      case minmax:
        return predicated("fmaxnm", to);
      case compare:
        return sve ? "" : binary("fcmgt");
      case blend:
        return scalar ? "" : sve ? fmt::format("sel {}, p0, {}, {}\n", to, first, second) : bitwise("bsl");
      case logic:
        return scalar ? "" : bitwise("and");
      case shuffle:
        return scalar ? "" : binary("zip1");
      case move:
        return scalar ? "" : fmt::format("mov {}, {}\n", bits(type, target), bits(type, a));
      case gather:
      case scatter:
        return scalar || type.bits != sve_bits_ ? "" : indexed(type, target);
      default:
        return "";
    }
  }

  [[nodiscard]] std::string access(const InstructionClass& type, int which, int offset,
                                   int element) const override {
    if (type.kind == InstructionKind::masked_store) return "";
    const bool loads = type.kind == InstructionKind::load;
    if (type.bits > 128) {
      // An offset reaches only 7 vectors up.
      const int stream = std::max(0, offset - probe_data::streams) / probe_data::stream_distance;
      return fmt::format("{} {{z{}.d}}, p0{}, [x{}, #{}, mul vl]\n", loads ? "ld1d" : "st1d", number(which),
                         loads ? "/z" : "", first_stream + stream, element % 8);
    }
    const auto value = type.precision == Precision::integer ? fmt::format("x{}", 4 + which % 4)
                       : type.bits == 128                   ? fmt::format("q{}", number(which))
                                                            : vector(type, which);
    return fmt::format("{} {}, [x1, #{}]\n", loads ? "ldr" : "str", value,
                       offset + element * operand_bytes(type));
  }

  [[nodiscard]] std::string light_mix() const override {
    return "add x4, x1, #1\nnop\nldr x5, [x1]\nfadd d0, d31, d31\nadd x6, x1, #2\nnop\nldr x7, [x1, "
           "#8]\nfadd d1, d31, d31\n";
  }

  [[nodiscard]] std::string renamed_mix() const override { return "mov x4, #0\nadd x5, x1, #1\n"; }
  [[nodiscard]] std::string integer_sum() const override { return "add x4, x15, x16\n"; }
  [[nodiscard]] std::string indexed_chase() const override { return "ldr x17, [x8, x17, lsl #3]\n"; }
  [[nodiscard]] std::string atomic_sum() const override { return ""; }
  [[nodiscard]] std::vector<EverydayInstruction> everyday() const override {
    return everyday_aarch64_instructions();
  }

  [[nodiscard]] std::string integer_reload() const override {
    return fmt::format("ldr x4, [x1, #{0}]\nadd x4, x4, x0\nstr x4, [x1, #{0}]\n", probe_data::cell);
  }

  [[nodiscard]] std::string tossed_branch() const override {
    return fmt::format(
        "add x2, x2, #4\nand x2, x2, #{}\nldr s0, [x3, x2]\nfcmp s0, #0.0\nb.gt 2f\nadd x4, x4, #1\n2:\n",
        probe_data::toss_bytes - 1);
  }

  [[nodiscard]] std::string loop(const std::string& name, const InstructionClass& type,
                                 const std::string& body) const override {
    const bool single = type.precision == Precision::f32;
    auto text =
        start(name) + fmt::format("mov x15, #7\nmov x16, #0xf0000\nldr w2, [x1, #{}]\nadd x3, x1, #{}\n",
                                  probe_data::cursor, probe_data::tosses);
    for (int stream = 0; stream < streams; ++stream) {
      text += fmt::format("mov x{0}, #{1}\nadd x{0}, x{0}, x1\n", first_stream + stream,
                          probe_data::streams + stream * probe_data::stream_distance);
    }
    text += fmt::format("mov x17, #0\nadd x8, x1, #{}\n", probe_data::zero);
    if (sve_bits_ > 0) {
      text += fmt::format("ptrue p0.b\nadd x4, x1, #{}\nldr z30, [x4]\n",
                          single ? probe_data::narrow_indices : probe_data::wide_indices);
    }
    text += fmt::format("add x4, x1, #{}\n", single ? probe_data::floats : probe_data::doubles);
    for (int which = constant; which < registers(); ++which)
      text += fmt::format("ldr {}{}, [x4]\n", type.bits > 128 ? 'z' : 'q', number(which));
    return text + fmt::format(".p2align 6\n1:\n{}subs x0, x0, #1\nb.ne 1b\nstr w2, [x1, #{}]\nret\n", body,
                              probe_data::cursor);
  }

  [[nodiscard]] std::string call_loop(const std::string& name, const InstructionClass& type,
                                      const std::string& callee, bool chained) const override {
    const char size = type.bits > 0 ? 'q' : type.precision == Precision::f32 ? 's' : 'd';
    auto text = start(name) + "stp x29, x30, [sp, #-48]!\nstp x19, x20, [sp, #16]\nstp x21, x22, [sp, #32]\n";
    text += fmt::format("mov x19, x0\nadd x20, x1, #{}\nadd x22, x1, #{}\nmov x21, #0\n",
                        probe_data::arguments, probe_data::cell);
    text += fmt::format(".p2align 6\n1:\nldr {}1, [x20, x21]\n", size);
    text += chained ? "and v0.16b, v0.16b, v1.16b\norr v0.16b, v0.16b, v1.16b\n" : "mov v0.16b, v1.16b\n";
    text += fmt::format("ldr {}1, [x20, #{}]\nmov x0, x22\nadd x1, x22, #8\nbl {}\n", size,
                        probe_data::argument_bytes / 2, callee);
    text += fmt::format("add x21, x21, #{}\nand x21, x21, #{}\nsubs x19, x19, #1\nb.ne 1b\n",
                        operand_bytes(type), probe_data::argument_bytes - 1);
    return text + "ldp x21, x22, [sp, #32]\nldp x19, x20, [sp, #16]\nldp x29, x30, [sp], #48\nret\n";
  }

  [[nodiscard]] std::string vector_prefix(const InstructionClass& type) const override {
    return type.bits == 128 ? fmt::format("_ZGVnN{}", operand_bytes(type) / element_bytes(type)) : "";
  }

 private:
  static constexpr int first_stream = 9, streams = 6;  // General registers that point to them.

  [[nodiscard]] std::string start(const std::string& name) const {
    return fmt::format("{1}.globl {0}\n.type {0}, %function\n{0}:\n", name,
                       sve_bits_ > 0 ? ".arch_extension sve\n" : "");
  }
  static int number(int which) { return which == constant ? 31 : which < 8 ? which : which + 8; }
  static std::string vector(const InstructionClass& type, int which) {
    const char size = type.precision == Precision::f32 ? 's' : 'd';
    if (type.bits == InstructionClass::scalar) return fmt::format("{}{}", size, number(which));
    if (type.bits > 128) return fmt::format("z{}.{}", number(which), size);
    return fmt::format("v{}.{}{}", number(which), 16 / element_bytes(type), size);
  }
  static std::string bits(const InstructionClass& type, int which) {
    return type.bits > 128 ? fmt::format("z{}.d", number(which)) : fmt::format("v{}.16b", number(which));
  }

  static std::string indexed(const InstructionClass& type, int which) {
    const bool single = type.precision == Precision::f32, loads = type.kind == InstructionKind::gather;
    return fmt::format("{}1{} {{z{}.{}}}, p0{}, [x{}, z30.{}]\n", loads ? "ld" : "st", single ? 'w' : 'd',
                       number(which), single ? 's' : 'd', loads ? "/z" : "", first_stream,
                       single ? "s, uxtw #2" : "d, lsl #3");
  }

  int sve_bits_;
};

}  // namespace

std::unique_ptr<InstructionSet> aarch64_instructions(int vector_bits, Extensions extensions) {
  return std::make_unique<Aarch64Instructions>(vector_bits, extensions);
}

}  // namespace cyclecast
