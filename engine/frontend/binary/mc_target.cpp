#include "engine/frontend/binary/mc_target.hpp"

#include <fmt/core.h>
#include <llvm/ADT/StringMap.h>
#include <llvm/Support/ErrorHandling.h>
#include <llvm/Support/TargetSelect.h>

#include "engine/frontend/diagnostics.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

llvm::StringMap<Register> register_anchors(Isa isa) {
  llvm::StringMap<Register> anchors;
  const auto family = [&](const std::string& prefix, int from, int to, Register first) {
    for (int number = from; number <= to; ++number) anchors[prefix + std::to_string(number)] = first + number;
  };
  if (isa == Isa::x86_64) {
    anchors = {{"RAX", 0},
               {"RCX", 1},
               {"RDX", 2},
               {"RBX", 3},
               {"RSP", reg::stack_pointer},
               {"RBP", 5},
               {"RSI", 6},
               {"RDI", 7},
               {"EFLAGS", reg::flags}};
    anchors["R31"] = 4;  // The stack pointer has taken its number.
    family("R", 8, 30, reg::first_general);
    family("XMM", 0, 31, reg::first_vector);
    family("K", 0, 7, reg::first_mask);
  } else {
    anchors = {{"FP", 29}, {"LR", 30}, {"SP", reg::stack_pointer}, {"NZCV", reg::flags}};
    family("X", 0, 28, reg::first_general);
    family("B", 0, 31, reg::first_vector);
    family("P", 0, 15, reg::first_mask);
  }
  return anchors;
}

std::vector<std::vector<Register>> map_whole_registers(const llvm::MCRegisterInfo& registers, Isa isa) {
  const auto anchors = register_anchors(isa);
  std::vector<std::vector<Register>> whole(registers.getNumRegs());
  for (unsigned number = 1; number < registers.getNumRegs(); ++number) {
    const auto anchor = anchors.find(registers.getName(number));
    if (anchor == anchors.end()) continue;
    for (const auto part : registers.subregs_inclusive(number)) whole[part].push_back(anchor->second);
    for (const auto list : registers.superregs(number)) whole[list].push_back(anchor->second);
  }
  return whole;
}

// LLVM would abort if this returned.
[[noreturn]] void throw_llvm_failure(void* /*unused*/, const char* reason, bool /*wants_crash_report*/) {
  throw Unsupported(says::llvm_failed({}, reason));
}

void initialise_llvm_readers() {
  initialise_llvm_targets();
  LLVMInitializeX86AsmParser();
  LLVMInitializeX86Disassembler();

  LLVMInitializeAArch64AsmParser();
  LLVMInitializeAArch64Disassembler();
  llvm::remove_fatal_error_handler();
  llvm::install_fatal_error_handler(throw_llvm_failure);
}

McTarget make_mc_target(Isa isa) {
  [[maybe_unused]] static const bool initialised = (initialise_llvm_readers(), true);
  McTarget target{.triple = llvm::Triple(Target{isa}.triple())};
  std::string problem;
  target.factory = llvm::TargetRegistry::lookupTarget(target.triple, problem);
  if (target.factory == nullptr) throw Unsupported(says::llvm_failed({}, problem));
  target.registers.reset(target.factory->createMCRegInfo(target.triple));
  target.syntax.reset(target.factory->createMCAsmInfo(*target.registers, target.triple, target.options));
  target.opcodes.reset(target.factory->createMCInstrInfo());
  target.analysis.reset(target.factory->createMCInstrAnalysis(target.opcodes.get()));
  target.any_cpu.reset(
      target.factory->createMCSubtargetInfo(target.triple, "", isa == Isa::x86_64 ? "" : "+all"));
  target.whole_registers = map_whole_registers(*target.registers, isa);
  return target;
}

}  // namespace

const McTarget& McTarget::of(Isa isa) {
  if (isa == Isa::x86_64) {
    static const McTarget x86 = make_mc_target(isa);
    return x86;
  }
  static const McTarget aarch64 = make_mc_target(isa);
  return aarch64;
}

std::unique_ptr<const llvm::MCSubtargetInfo> McTarget::cpu(const std::string& name) const {
  if (!any_cpu->isCPUStringValid(name)) {
    std::vector<std::string> known;
    for (const auto& each : any_cpu->getAllProcessorDescriptions()) known.emplace_back(each.Key);
    throw InputError(fmt::format("LLVM knows no CPU '{}' for {}; {}", name, triple.getArchName().str(),
                                 suggest(name, known)));
  }
  return std::unique_ptr<const llvm::MCSubtargetInfo>(factory->createMCSubtargetInfo(triple, name, ""));
}

}  // namespace cyclecast
