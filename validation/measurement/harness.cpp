#include "validation/measurement/harness.hpp"

#include <fmt/core.h>
#include <llvm/MC/MCContext.h>
#include <llvm/MC/MCExpr.h>

#include <algorithm>
#include <map>
#include <set>

#include "engine/frontend/binary/decoder.hpp"
#include "engine/support/error.hpp"
#include "validation/diagnostics.hpp"
#include "validation/timing/buffer.hpp"

namespace cyclecast {
namespace {

[[noreturn]] void refuse_loop(std::string_view reason) {
  throw Unsupported(says::loop_cannot_run_alone({}, reason));
}

// The general registers, which the harness sets. The stack pointer is the last.
std::map<Register, std::string> register_names(Isa isa) {
  const bool x86 = isa == Isa::x86_64;
  std::map<Register, std::string> names;
  if (x86) names = {{0, "rax"}, {1, "rcx"}, {2, "rdx"}, {3, "rbx"}, {5, "rbp"}, {6, "rsi"}, {7, "rdi"}};
  names[reg::stack_pointer] = x86 ? "rsp" : "sp";
  for (int i = x86 ? 8 : 0; i <= (x86 ? 15 : 30); ++i) names[i] = fmt::format("{}{}", x86 ? 'r' : 'x', i);
  return names;
}

bool is_mask(Register which) { return which >= reg::first_mask && which < reg::flags; }

std::set<Register> registers_in(const std::vector<Decoded>& body) {
  std::set<Register> used;
  for (const Decoded& instruction : body) {
    used.insert(instruction.reads.begin(), instruction.reads.end());
    used.insert(instruction.writes.begin(), instruction.writes.end());
    if (const auto& access = instruction.access) used.insert({access->address.first, access->address.second});
    for (const Assignment& update : instruction.assignments) used.insert(update.addend.first);
  }
  return used;
}

struct AddressForm {
  std::vector<Register> registers;  // Base, then index.
  std::int64_t scale = 1;
  std::int64_t start = 0;  // Where in the arena it should begin.
};

std::map<int, std::int64_t> steps_by_stream(const MachineLoop& loop) {
  std::map<int, std::int64_t> steps;
  for (const Instruction& instruction : loop.instructions) {
    if (instruction.memory) steps[instruction.memory->stream] = instruction.memory->step;
  }
  return steps;
}

void check_runnable(const MachineLoop& loop) {
  if (loop.blocks.size() > 1) refuse_loop("its branches follow data that we do not have");
  for (const Instruction& instruction : loop.instructions) {
    if (!instruction.callee.empty()) refuse_loop("it calls " + instruction.callee);
    if (!instruction.memory) continue;
    if (instruction.memory->motion == Motion::irregular || instruction.memory->gathers)
      refuse_loop("its addresses come from data");
    if (instruction.memory->motion == Motion::runtime_step) refuse_loop("its strides are set outside it");
  }
}

// Gives each stream its part of the arena.
std::vector<AddressForm> lay_out(const MachineLoop& loop, const std::vector<Decoded>& decoded,
                                 std::int64_t trips, std::int64_t& arena_bytes) {
  constexpr std::int64_t page = small_page;
  std::int64_t margin = 1 << 16;  // For displacements, which the forms leave out.
  for (const Instruction& instruction : loop.instructions) {
    if (instruction.memory)
      margin = std::max(margin, 2 * (std::abs(instruction.memory->offset) / page + 1) * page);
  }
  std::map<int, std::int64_t> starts;
  for (const auto& [stream, step] : steps_by_stream(loop)) {
    const std::int64_t length = (trips * std::abs(step) / page + 1) * page;
    const auto stagger = static_cast<std::int64_t>(staggered_offset(starts.size()));
    starts[stream] = arena_bytes + margin + (step < 0 ? length : 0) + stagger;
    arena_bytes += length + 2 * margin;
  }
  std::vector<AddressForm> forms;
  for (std::size_t i = 0; i < decoded.size(); ++i) {
    if (!loop.instructions[i].memory) continue;
    const Sum& address = decoded[i].access->address;
    AddressForm form{
        {address.first, address.second}, address.second_scale, starts[loop.instructions[i].memory->stream]};
    std::erase(form.registers, reg::none);
    if (form.registers.empty()) continue;
    if (address.symbol >= 0 || address.first == reg::none) refuse_loop("its arrays lie at fixed addresses");
    forms.push_back(form);
  }
  return forms;
}

// Solves base + scale * index = start for each address, those with one register first.
std::map<int, RegisterValue> address_registers(std::vector<AddressForm> forms) {
  std::ranges::sort(forms, {},
                    [](const AddressForm& form) { return std::pair(form.registers.size(), form.start); });
  const auto uses = [&](int number) {
    return std::ranges::count_if(
        forms, [&](const auto& form) { return std::ranges::count(form.registers, number) > 0; });
  };
  std::map<int, RegisterValue> values;
  for (const AddressForm& form : forms) {
    int base = form.registers.front(), index = form.registers.back();
    if (form.registers.size() == 1) {
      values.try_emplace(base, RegisterValue{form.start, 1});
      continue;
    }
    const bool is_counter = !values.contains(index) && (values.contains(base) || uses(base) > uses(index));
    if (form.scale == 1 && is_counter) std::swap(base, index);
    const RegisterValue known = values[index];
    values.try_emplace(base,
                       RegisterValue{form.start - form.scale * known.offset, 1 - form.scale * known.arenas});
  }
  return values;
}

std::vector<Decoded> without_exit_test(std::vector<Decoded> body) {
  const auto branches = std::erase_if(body, [](const Decoded& one) { return one.flow != Flow::next; });
  if (branches > 0 && !body.empty() && body.back().fuses_from == BranchFusion::compare && !body.back().access)
    body.pop_back();
  return body;
}

// In LLVM's own syntax, whichever the file has. What x86 finds relative to the code becomes `literals`.
std::string text_of(const std::vector<Decoded>& body, const Target& target) {
  constexpr int base_to_displacement = 3;  // An address is base, scale, index, displacement, segment.
  const McTarget& mc = McTarget::of(target.isa);
  llvm::MCContext context(mc.triple, mc.syntax.get(), mc.registers.get(), mc.any_cpu.get());
  const auto* literals = llvm::MCSymbolRefExpr::create(context.getOrCreateSymbol("literals"), context);
  Decoder decoder(target);
  std::string text;
  for (const Decoded& instruction : body) {
    if (!instruction.mc) refuse_loop("it holds bytes that are no instruction");
    llvm::MCInst inst = *instruction.mc;
    for (llvm::MCOperand* operand = inst.begin(); operand != inst.end(); ++operand) {
      if (operand->isReg() && mc.registers->getName(operand->getReg()) == std::string_view("RIP"))
        operand[base_to_displacement] = llvm::MCOperand::createExpr(literals);
    }
    text += decoder.print(inst, 0) + "\n";
  }
  return text;
}

std::string x86_harness(const std::string& body, const std::string& counter, int vector_bits) {
  const std::vector<std::string> kept{"rbx", "rbp", "r12", "r13", "r14", "r15", "rsp"};
  const bool has_masks = vector_bits == 512;
  std::string enter, leave = vector_bits > 128 ? "vzeroupper\n" : "";
  for (std::size_t i = 0; i < kept.size(); ++i) {
    enter += fmt::format("mov %{}, saved+{}(%rip)\n", kept[i], 8 * i);
    leave += fmt::format("mov saved+{}(%rip), %{}\n", 8 * i, kept[i]);
  }
  for (int i = 0; i < (has_masks ? 32 : 16); ++i) {
    enter += fmt::format("{}movups (%rsi), %{}mm{}\n", vector_bits > 128 ? "v" : "",
                         "xxyzz"[vector_bits / 128], i);
  }
  for (int i = 1; has_masks && i < 8; ++i) enter += fmt::format("kxnorw %k0, %k0, %k{}\n", i);
  enter += "mov %rdi, %rsp\n";  // The table of registers, until the stack pointer's own turn.
  for (const auto& [number, name] : register_names(Isa::x86_64))
    enter += fmt::format("mov {}(%rsp), %{}\n", 8 * number, name);
  return fmt::format("{}.p2align 6\n1:\n{}dec %{}\njnz 1b\n{}ret\n", enter, body, counter, leave);
}

std::string aarch64_harness(const std::string& body, const std::string& counter, bool sve) {
  const std::string find_saved = "adrp x9, saved\nadd x9, x9, :lo12:saved\n";
  std::string enter = ".arch armv9-a+fp16+bf16\n" + find_saved + "mov x10, sp\nstr x10, [x9]\n";
  std::string leave = find_saved + "ldr x10, [x9]\nmov sp, x10\n";
  for (int i = 8; i <= 30; ++i) {
    if (i > 15 && i < 18) continue;
    const std::string name = fmt::format("{}{}", i <= 15 ? 'd' : 'x', i);
    enter += fmt::format("str {}, [x9, #{}]\n", name, 8 * i);
    leave += fmt::format("ldr {}, [x9, #{}]\n", name, 8 * i);
  }
  for (int i = 0; i < 32; ++i) enter += fmt::format("ldr {}{}, [x1]\n", sve ? 'z' : 'q', i);
  for (int i = 0; sve && i < 16; ++i) enter += fmt::format("ptrue p{}.b\n", i);
  enter += "ldr x9, [x0, #248]\nmov sp, x9\n";
  for (int i = 30; i >= 0; --i) enter += fmt::format("ldr x{}, [x0, #{}]\n", i, 8 * i);
  return fmt::format("{0}.p2align 6\n1:\n{1}subs {2}, {2}, 1\nb.ne 1b\n{3}ret\n", enter, body, counter,
                     leave);
}

}  // namespace

std::int64_t bytes_per_trip(const MachineLoop& loop) {
  std::int64_t bytes = 0;
  for (const auto& [stream, step] : steps_by_stream(loop)) bytes += std::abs(step);
  return bytes;
}

Harness harness_for(const MachineCode& code, int loop, const Target& target, std::int64_t trips) {
  check_runnable(code.loops[loop]);
  std::vector<Decoded> decoded;
  for (const int index : code.decoded->loops[loop].instructions)
    decoded.push_back(code.decoded->listing.instructions[index]);
  const std::vector<Decoded> body = without_exit_test(decoded);
  const std::set<Register> used = registers_in(body);
  const auto names = register_names(target.isa);
  const auto counter =
      std::ranges::find_if(names, [&](const auto& one) { return !used.contains(one.first); });
  if (counter == names.end() || counter->first == reg::stack_pointer)
    refuse_loop("it leaves no register to count its trips in");

  Harness harness{.registers = std::vector<RegisterValue>(reg::stack_pointer + 1)};
  for (const Decoded& instruction : body) {
    // SVE's `while` makes a mask from a counter and a limit, past which every lane would be off.
    const bool makes_mask = target.isa == Isa::aarch64 && std::ranges::any_of(instruction.writes, is_mask);
    if (makes_mask && !instruction.reads.empty() && reg::is_general(instruction.reads.back()))
      harness.registers[instruction.reads.back()] = {1 << 30};
  }
  for (const auto& [number, value] :
       address_registers(lay_out(code.loops[loop], decoded, trips, harness.arena_bytes))) {
    harness.registers[number] = value;
  }
  harness.registers[counter->first] = {trips};
  const std::string text = text_of(body, target);
  const bool sve = target.vector_bits > 128 || std::ranges::any_of(used, is_mask);
  harness.text =
      ".data\n.p2align 6\nsaved: .zero 256\nliterals: .rept 8\n.double 0.5\n.endr\n.text\n.globl "
      "harness\nharness:\n" +
      (target.isa == Isa::x86_64 ? x86_harness(text, counter->second, target.vector_bits)
                                 : aarch64_harness(text, counter->second, sve));
  return harness;
}

}  // namespace cyclecast
