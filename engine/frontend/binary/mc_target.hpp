// LLVM's description of one CPU. Private to engine/assembly and engine/core.
#pragma once

#include <llvm/MC/MCAsmInfo.h>
#include <llvm/MC/MCInstrAnalysis.h>
#include <llvm/MC/MCInstrInfo.h>
#include <llvm/MC/MCRegisterInfo.h>
#include <llvm/MC/MCSubtargetInfo.h>
#include <llvm/MC/MCTargetOptions.h>
#include <llvm/MC/TargetRegistry.h>

#include <memory>
#include <vector>

#include "engine/frontend/binary/listing.hpp"

namespace cyclecast {

// Immutable, and so shared between threads.
struct McTarget {
  llvm::Triple triple;
  const llvm::Target* factory = nullptr;
  llvm::MCTargetOptions options;
  std::unique_ptr<const llvm::MCRegisterInfo> registers;
  std::unique_ptr<const llvm::MCAsmInfo> syntax;
  std::unique_ptr<const llvm::MCInstrInfo> opcodes;
  std::unique_ptr<const llvm::MCInstrAnalysis> analysis;
  std::unique_ptr<const llvm::MCSubtargetInfo> any_cpu;  // Accepts every extension.
  std::vector<std::vector<Register>> whole_registers;    // By LLVM's number; several for a register list.

  [[nodiscard]] static const McTarget& of(Isa isa);
  // Throws InputError if LLVM does not know the CPU.
  [[nodiscard]] std::unique_ptr<const llvm::MCSubtargetInfo> cpu(const std::string& name) const;
};

}  // namespace cyclecast
