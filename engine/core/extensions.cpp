#include "engine/core/extensions.hpp"

#include <llvm/MC/MCInst.h>

#include <algorithm>

#include "engine/frontend/binary/mc_target.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// LLVM's opcodes have a Z for the encoding of AVX-512, and a Y for 256 bits in that of AVX.
std::string_view x86_extension(std::string_view opcode, const Decoded& instruction) {
  const auto has = [&](std::initializer_list<std::string_view> parts) {
    return std::ranges::any_of(parts, [&](std::string_view part) { return mentions(opcode, part); });
  };
  if (starts_with_any(opcode, {"SHLX", "SHRX", "SARX", "RORX", "MULX", "BZHI", "PDEP", "PEXT32", "PEXT64"}))
    return "bmi2";
  if (starts_with_any(opcode, {"ANDN32", "ANDN64", "BLSR", "BLSI", "BEXTR"})) return "bmi";
  if (opcode.starts_with('K')) return "avx512f";
  if (!opcode.starts_with('V')) return "";
  if (has({"Zr", "Zm", "Z128", "Z256"}))
    return has({"PHZ", "SHZ"}) && !has({"CVTPS2PH", "CVTPH2PS"}) ? "avx512fp16" : "avx512f";
  if (instruction.type.kind == InstructionKind::fma) return has({"132", "213", "231"}) ? "fma" : "fma4";
  const bool on_wide_integers =
      opcode.starts_with("VP") && has({"Y"}) && !starts_with_any(opcode, {"VPERMIL", "VPTEST"});
  const bool from_register = opcode.starts_with("VBROADCASTS") && opcode.ends_with("rr");
  const bool is_new =
      starts_with_any(opcode, {"VPBROADCAST", "VPGATHER", "VGATHER", "VINSERTI", "VEXTRACTI", "VPERM2I",
                               "VPMASKMOV", "VPSLLV", "VPSRLV", "VPSRAV", "VPBLENDD"});
  return on_wide_integers || from_register || is_new ? "avx2" : "avx";
}

std::string_view arm_extension(std::string_view opcode, const llvm::MCInst& inst, const McTarget& mc) {
  const bool is_scalable = std::ranges::any_of(inst, [&](const llvm::MCOperand& operand) {
    const std::string_view name =
        operand.isReg() && operand.getReg().isValid() ? mc.registers->getName(operand.getReg()) : "";
    return name.size() > 1 && (name[0] == 'Z' || name[0] == 'P') && std::isdigit(name[1]) != 0;
  });
  return is_scalable || opcode.ends_with("_XPiI") || starts_with_any(opcode, {"ADDVL", "RDVL"}) ? "sve" : "";
}

}  // namespace

std::string_view extension_for(const Decoded& instruction, Isa isa) {
  const McTarget& mc = McTarget::of(isa);
  const std::string_view opcode = mc.opcodes->getName(instruction.mc->getOpcode());
  return isa == Isa::x86_64 ? x86_extension(opcode, instruction) : arm_extension(opcode, *instruction.mc, mc);
}

}  // namespace cyclecast
