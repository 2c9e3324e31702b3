#include "validation/calibration/loops.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <bit>
#include <memory>

namespace cyclecast {
namespace {

enum class Operation { add, multiply, fma };

// The vector register that stays zero; those below it are free.
constexpr int constant_register = 15;

// Lines of assembly for one instruction set and one vector width. Besides the four arguments there are a
// `position` in the first array, the `end` of that array and a `cursor` for the current access.
class Dialect {
 public:
  Dialect(int element_bytes, int vector_bytes) : element_bytes(element_bytes), vector_bytes(vector_bytes) {}
  virtual ~Dialect() = default;

  [[nodiscard]] virtual std::string enter() const = 0;  // Zeroes the vector registers.
  // Gives the first four vectors other bits, since some CPUs skip stores of zeros.
  [[nodiscard]] virtual std::string fill_data() const = 0;
  [[nodiscard]] virtual std::string repeat_and_leave() const = 0;

  [[nodiscard]] virtual std::string start_walk() const = 0;
  [[nodiscard]] virtual std::string first_array() const = 0;
  [[nodiscard]] virtual std::string next_array() const = 0;
  [[nodiscard]] virtual std::string advance(int bytes) const = 0;
  [[nodiscard]] virtual std::string move_cursor(int bytes) const = 0;
  // Of the `slot`-th vector from the cursor.
  [[nodiscard]] virtual std::string load(int vector, int slot) const = 0;
  [[nodiscard]] virtual std::string store(int vector, int slot, bool non_temporal) const = 0;

  // Places follow x' = 5x + run, which visits every multiple of `run` below any power of two.
  [[nodiscard]] virtual std::string start_scatter(int run) const = 0;
  [[nodiscard]] virtual std::string next_place(int run) const = 0;
  [[nodiscard]] virtual std::string load_word(bool dependent) const = 0;
  // As a loop, since prefetchers follow the addresses of one instruction.
  [[nodiscard]] virtual std::string load_run(int run, int line) const = 0;

  // result = source OP constant; for an FMA, result += source * constant.
  [[nodiscard]] virtual std::string operate(Operation operation, int result, int source) const = 0;

  const int element_bytes, vector_bytes;
};

class X86Dialect final : public Dialect {
 public:
  X86Dialect(int element, int vector, bool avx) : Dialect(element, vector), prefix_(avx ? "v" : "") {}

  [[nodiscard]] std::string enter() const override {
    if (avx()) return "vzeroall\n";
    std::string text;
    for (int i = 0; i <= constant_register; ++i) text += fmt::format("xorps %xmm{0}, %xmm{0}\n", i);
    return text;
  }
  [[nodiscard]] std::string fill_data() const override {
    return "mov %rsi, %rax\n" + load(0, 0) + load(1, 0) + load(2, 0) + load(3, 0);
  }
  [[nodiscard]] std::string repeat_and_leave() const override {
    return fmt::format("dec %rdi\njnz 1b\n{}ret\n", avx() ? "vzeroupper\n" : "");
  }
  [[nodiscard]] std::string start_walk() const override { return "mov %rsi, %r8\nlea (%rsi,%rdx), %r9\n"; }
  [[nodiscard]] std::string first_array() const override { return "mov %r8, %rax\n"; }
  [[nodiscard]] std::string next_array() const override { return "add %rcx, %rax\n"; }
  [[nodiscard]] std::string advance(int bytes) const override {
    return fmt::format("add ${}, %r8\ncmp %r9, %r8\njb 2b\n", bytes);
  }
  [[nodiscard]] std::string move_cursor(int bytes) const override {
    return fmt::format("add ${}, %rax\n", bytes);
  }
  [[nodiscard]] std::string load(int vector, int slot) const override {
    return fmt::format("{}movups {}(%rax), {}\n", prefix_, slot * vector_bytes, name(vector));
  }
  [[nodiscard]] std::string store(int vector, int slot, bool non_temporal) const override {
    return fmt::format("{}{} {}, {}(%rax)\n", prefix_, non_temporal ? "movntps" : "movups", name(vector),
                       slot * vector_bytes);
  }
  [[nodiscard]] std::string start_scatter(int run) const override {
    return fmt::format("imul ${}, %rcx\ndec %rdx\nxor %eax, %eax\nxor %r9d, %r9d\n", run);
  }
  [[nodiscard]] std::string next_place(int run) const override {
    return fmt::format("lea {}(%rcx,%rcx,4), %rcx\nmov %rcx, %r8\nand %rdx, %r8\nadd %rsi, %r8\n", run);
  }
  [[nodiscard]] std::string load_word(bool dependent) const override {
    return dependent ? "mov (%r8,%rax), %rax\nand %r9, %rax\n" : "mov (%r8), %rax\n";
  }
  [[nodiscard]] std::string load_run(int run, int line) const override {
    return fmt::format("lea {}(%r8), %r9\n2:\n", run) + load_word(false) + advance(line);
  }
  [[nodiscard]] std::string operate(Operation operation, int result, int source) const override {
    const std::string type{vector_bytes == element_bytes ? 's' : 'p', element_bytes == 8 ? 'd' : 's'};
    const char* const stem = operation == Operation::add   ? "add"
                             : operation == Operation::fma ? "fmadd231"
                                                           : "mul";
    if (avx()) {
      return fmt::format("v{}{} {}, {}, {}\n", stem, type, name(constant_register), name(source),
                         name(result));
    }
    return (result == source ? "" : fmt::format("movaps {}, {}\n", name(source), name(result))) +
           fmt::format("{}{} {}, {}\n", stem, type, name(constant_register), name(result));
  }

 private:
  [[nodiscard]] bool avx() const { return !prefix_.empty(); }
  [[nodiscard]] std::string name(int vector) const {
    return fmt::format("%{}mm{}", vector_bytes == 64 ? 'z' : vector_bytes == 32 ? 'y' : 'x', vector);
  }

  std::string prefix_;
};

class Aarch64Dialect final : public Dialect {
 public:
  using Dialect::Dialect;

  [[nodiscard]] std::string enter() const override {
    std::string text = sve() ? ".arch_extension sve\nptrue p0.b\n" : "";
    for (int i = 0; i <= constant_register; ++i) text += fmt::format("movi v{}.2d, 0\n", number(i));
    return text;
  }
  [[nodiscard]] std::string fill_data() const override {
    return "mov x10, x1\n" + load(0, 0) + load(1, 0) + load(2, 0) + load(3, 0);
  }
  [[nodiscard]] std::string repeat_and_leave() const override { return "subs x0, x0, 1\nb.ne 1b\nret\n"; }
  [[nodiscard]] std::string start_walk() const override { return "mov x8, x1\nadd x9, x1, x2\n"; }
  [[nodiscard]] std::string first_array() const override { return "mov x10, x8\n"; }
  [[nodiscard]] std::string next_array() const override { return "add x10, x10, x3\n"; }
  [[nodiscard]] std::string advance(int bytes) const override {
    return fmt::format("add x8, x8, {}\ncmp x8, x9\nb.lo 2b\n", bytes);
  }
  [[nodiscard]] std::string move_cursor(int bytes) const override {
    return fmt::format("{0} x10, x10, {1}, lsl 12\n{0} x10, x10, {2}\n", bytes < 0 ? "sub" : "add",
                       std::abs(bytes) / 4096, std::abs(bytes) % 4096);
  }
  [[nodiscard]] std::string load(int vector, int slot) const override { return move("ldr", vector, slot); }
  [[nodiscard]] std::string store(int vector, int slot, bool non_temporal) const override {
    if (!non_temporal) return move("str", vector, slot);
    if (sve()) return fmt::format("stnt1d {{z{}.d}}, p0, [x10, #{}, mul vl]\n", number(vector), slot);
    // Neon has them only for pairs.
    return slot % 2 == 1 ? ""
                         : fmt::format("stnp q{0}, q{0}, [x10, #{1}]\n", number(vector), slot * vector_bytes);
  }
  [[nodiscard]] std::string start_scatter(int run) const override {
    return fmt::format("lsl x3, x3, {}\nsub x2, x2, 1\nmov x10, 0\nmov x9, 0\nmov x11, {}\n",
                       std::countr_zero(static_cast<unsigned>(run)), run);
  }
  [[nodiscard]] std::string next_place(int /*run*/) const override {
    return "add x3, x3, x3, lsl 2\nadd x3, x3, x11\nand x8, x3, x2\nadd x8, x8, x1\n";
  }
  [[nodiscard]] std::string load_word(bool dependent) const override {
    return dependent ? "ldr x10, [x8, x10]\nand x10, x10, x9\n" : "ldr x10, [x8]\n";
  }
  [[nodiscard]] std::string load_run(int /*run*/, int line) const override {
    return "add x9, x8, x11\n2:\n" + load_word(false) + advance(line);
  }
  [[nodiscard]] std::string operate(Operation operation, int result, int source) const override {
    const char* const fused = sve() ? "fmla {}, p0/m, {}, {}\n" : "fmla {}, {}, {}\n";
    const char* const plain = operation == Operation::add ? "fadd {}, {}, {}\n" : "fmul {}, {}, {}\n";
    return fmt::format(fmt::runtime(operation == Operation::fma ? fused : plain), name(result), name(source),
                       name(constant_register));
  }

 private:
  [[nodiscard]] bool sve() const { return vector_bytes > 16; }
  // The caller owns v8 to v15.
  [[nodiscard]] static int number(int vector) { return 16 + vector; }
  [[nodiscard]] std::string name(int vector) const {
    const char type = element_bytes == 8 ? 'd' : 's';
    if (vector_bytes == element_bytes) return fmt::format("{}{}", type, number(vector));
    if (sve()) return fmt::format("z{}.{}", number(vector), type);
    return fmt::format("v{}.{}{}", number(vector), vector_bytes / element_bytes, type);
  }
  [[nodiscard]] std::string move(const char* mnemonic, int vector, int slot) const {
    if (sve()) return fmt::format("{} z{}, [x10, #{}, mul vl]\n", mnemonic, number(vector), slot);
    return fmt::format("{} q{}, [x10, #{}]\n", mnemonic, number(vector), slot * vector_bytes);
  }
};

std::unique_ptr<Dialect> dialect_for(const Target& target, int element_bytes, int vector_bytes) {
  if (target.isa == Isa::aarch64) return std::make_unique<Aarch64Dialect>(element_bytes, vector_bytes);
  return std::make_unique<X86Dialect>(element_bytes, vector_bytes, target.vector_bits > 128);
}

constexpr const char* repeat_label = ".p2align 6\n1:\n";

std::string loop_body(const Target& target, const StreamingLoop& loop) {
  constexpr int data_registers = 4, scratch_registers = 8;
  const auto dialect = dialect_for(target, 8, loop.vector_bytes);
  // Like a compiler, unroll small loops only.
  const bool small = loop.arrays() <= 4 && loop.padding == 0 && loop.more_rows == 0;
  const int vectors = std::clamp((small ? 256 : 64) / loop.vector_bytes, 1, 8);
  std::string text =
      dialect->enter() + dialect->fill_data() + repeat_label + dialect->start_walk() + ".p2align 5\n2:\n";
  for (int array = 0; array < loop.arrays(); ++array) {
    text += array == 0 ? dialect->first_array() : dialect->next_array();
    if (array < loop.stencil_arrays) {
      for (int row = 0; row < loop.more_rows; ++row) {
        text += dialect->move_cursor(loop.row_bytes);
        for (int slot = 0; slot < vectors; ++slot) text += dialect->load(slot % data_registers, slot);
      }
      text += dialect->move_cursor(-loop.more_rows * loop.row_bytes);
    }
    for (int slot = 0; slot < vectors; ++slot) {
      const int data = slot % data_registers;
      if (array < loop.loads + loop.updates) text += dialect->load(data, slot);
      for (int i = 0; array + 1 == loop.loads && i < loop.padding; ++i) {
        text += dialect->operate(Operation::add, data_registers + i % scratch_registers, data);
      }
      if (array >= loop.loads) text += dialect->store(data, slot, loop.non_temporal);
    }
  }
  text += dialect->advance(vectors * loop.vector_bytes);
  return text + dialect->repeat_and_leave();
}

std::string loop_body(const Target& target, const ScatterLoop& loop) {
  const auto dialect = dialect_for(target, 8, 16);
  const int run = loop.lines * loop.line_bytes;
  std::string text = dialect->start_scatter(run) + repeat_label + dialect->next_place(run);
  text += loop.lines == 1 ? dialect->load_word(loop.dependent) : dialect->load_run(run, loop.line_bytes);
  return text + dialect->repeat_and_leave();
}

std::string loop_body(const Target& target, const ArithmeticLoop& loop) {
  constexpr int accumulators = 14;  // More than any core's FMA latency times its ports.
  const auto dialect = dialect_for(target, loop.element_bytes, loop.vector_bytes);
  std::string text = dialect->enter() + repeat_label;
  for (int i = 0; i < arithmetic_per_repeat; ++i) {
    const Operation operation = loop.kind == Arithmetic::fma           ? Operation::fma
                                : i % 2 == 0                           ? Operation::add
                                : loop.kind == Arithmetic::fma_and_add ? Operation::fma
                                                                       : Operation::multiply;
    // Beside FMAs, the additions leave them all the accumulators.
    const int result = loop.kind != Arithmetic::fma_and_add ? i % accumulators
                       : i % 2 == 0                         ? accumulators
                                                            : i / 2 % accumulators;
    text += loop.kind == Arithmetic::chain ? dialect->operate(operation, 0, 0)
                                           : dialect->operate(operation, result, constant_register);
  }
  return text + dialect->repeat_and_leave();
}

}  // namespace

std::string loop_assembly(const Target& target, const SyntheticLoop& loop, const std::string& symbol) {
  return fmt::format(".text\n.globl {0}\n.type {0}, %function\n.p2align 6\n{0}:\n{1}", symbol,
                     std::visit([&](const auto& kind) { return loop_body(target, kind); }, loop));
}

}  // namespace cyclecast
