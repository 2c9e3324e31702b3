#include "engine/machine/target.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/SmallVector.h>
#include <llvm/TargetParser/AArch64TargetParser.h>
#include <llvm/TargetParser/X86TargetParser.h>

namespace cyclecast {
namespace {

std::vector<std::string> list_cpus(Isa isa) {
  llvm::SmallVector<llvm::StringRef> names;
  if (isa == Isa::x86_64) {
    llvm::X86::fillValidCPUArchList(names, /*Only64Bit=*/true);
  } else {
    llvm::AArch64::fillValidCPUArchList(names);
  }
  return {names.begin(), names.end()};
}

}  // namespace

const std::vector<std::string>& cpu_names(Isa isa) {
  static const auto x86 = list_cpus(Isa::x86_64), arm = list_cpus(Isa::aarch64);
  return isa == Isa::x86_64 ? x86 : arm;
}

int widest_x86_vector_bits(const std::string& cpu) {
  llvm::SmallVector<llvm::StringRef> features;
  llvm::X86::getFeaturesForCPU(cpu, features);
  return llvm::is_contained(features, "avx512f") ? 512 : llvm::is_contained(features, "avx") ? 256 : 128;
}

}  // namespace cyclecast
