#include "engine/machine/mnemonic.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCInst.h>
#include <llvm/MC/MCInstPrinter.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>
#include <llvm/Support/TargetSelect.h>

#include <algorithm>
#include <array>
#include <memory>

#include "engine/support/settings.hpp"

namespace cyclecast {
namespace {

constexpr std::array<std::string_view, 5> form_suffixes{"", "_imm", "_load", "_store", "_mask"};

std::vector<std::string> list_stems(Isa isa) {
  initialise_llvm_targets();
  const llvm::Triple triple(Target{isa}.triple());
  std::string problem;
  const llvm::Target& target = *llvm::TargetRegistry::lookupTarget(triple, problem);
  const std::unique_ptr<llvm::MCRegisterInfo> registers(target.createMCRegInfo(triple));
  const std::unique_ptr<llvm::MCAsmInfo> syntax(target.createMCAsmInfo(*registers, triple, {}));
  const std::unique_ptr<llvm::MCInstrInfo> opcodes(target.createMCInstrInfo());
  const std::unique_ptr<llvm::MCInstPrinter> printer(
      target.createMCInstPrinter(triple, isa == Isa::x86_64 ? 1 : 0, *syntax, *opcodes, *registers));
  // Arm's aliases, which LLVM prints but does not list.
  std::vector<std::string> stems;
  if (isa == Isa::aarch64) {
    stems = {"bfi",   "bfxil", "cinc", "cmn",   "cmp", "cneg",  "cset", "csetm", "mneg",  "mov", "mvn",
             "sbfiz", "sbfx",  "sxtl", "sxtl2", "tst", "ubfiz", "ubfx", "uxtl",  "uxtl2", "negs"};
  }
  llvm::MCInst inst;
  for (unsigned opcode = 0; opcode < opcodes->getNumOpcodes(); ++opcode) {
    inst.setOpcode(opcode);
    const llvm::StringRef stem = llvm::StringRef(printer->getMnemonic(inst).first).take_while(llvm::isAlnum);
    if (!stem.empty() && (stems.empty() || stems.back() != stem)) stems.emplace_back(stem);
  }
  std::ranges::sort(stems);
  stems.erase(std::ranges::unique(stems).begin(), stems.end());
  return stems;
}

}  // namespace

void initialise_llvm_targets() {
  [[maybe_unused]] static const bool once = [] {
    LLVMInitializeX86TargetInfo();
    LLVMInitializeX86TargetMC();
    LLVMInitializeAArch64TargetInfo();
    LLVMInitializeAArch64TargetMC();
    return true;
  }();
}

const std::vector<std::string>& mnemonic_stems(Isa isa) {
  if (isa == Isa::x86_64) {
    static const auto x86 = list_stems(isa);
    return x86;
  }
  static const auto aarch64 = list_stems(isa);
  return aarch64;
}

std::string Mnemonic::name() const {
  return stem + std::string(form_suffixes[int(form)]) + (bits > 0 ? "_" + std::to_string(bits) : "");
}

std::optional<Mnemonic> Mnemonic::named(std::string_view name, Isa isa) {
  const std::string folded = folded_key(name);
  llvm::StringRef rest = folded;
  Mnemonic found;
  for (int bits = 8; bits <= 512 && found.bits == 0; bits *= 2) {
    if (rest.consume_back("_" + std::to_string(bits))) found.bits = bits;
  }
  for (std::size_t form = 1; form < form_suffixes.size() && found.form == Form::any; ++form) {
    if (rest.consume_back(form_suffixes[form])) found.form = Form(form);
  }
  const auto is_known = [&](llvm::StringRef stem) {
    return std::ranges::binary_search(mnemonic_stems(isa), stem.str());
  };
  const auto size = rest.empty() ? std::string_view::npos : std::string_view("bwlq").find(rest.back());
  if (isa == Isa::x86_64 && !is_known(rest) && size != std::string_view::npos && found.bits == 0) {
    rest = rest.drop_back();
    found.bits = 8 << size;
  }
  found.stem = rest;
  return is_known(rest) ? std::optional(found) : std::nullopt;
}

}  // namespace cyclecast
