#include "engine/core/llvm_costs.hpp"

#include <fmt/core.h>
#include <llvm/MCA/InstrBuilder.h>
#include <llvm/MCA/Support.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "engine/frontend/binary/mc_target.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// Finding a CPU's tables and an opcode's number takes longer than timing a small loop, so both are kept.
const llvm::MCSubtargetInfo& cached_cpu(const Target& target) {
  static std::mutex mutex;
  static std::map<std::pair<Isa, std::string>, std::unique_ptr<const llvm::MCSubtargetInfo>> cpus;
  const std::scoped_lock lock(mutex);
  auto& cpu = cpus[{target.isa, target.cpu}];
  if (!cpu) cpu = McTarget::of(target.isa).cpu(target.cpu);
  return *cpu;
}

unsigned cached_opcode(const llvm::MCInstrInfo& opcodes, std::string_view name) {
  static std::mutex mutex;
  static std::map<std::string_view, unsigned> numbers;
  const std::scoped_lock lock(mutex);
  auto [entry, is_new] = numbers.try_emplace(name);
  for (unsigned opcode = 0; is_new && entry->second == 0 && opcode < opcodes.getNumOpcodes(); ++opcode) {
    if (std::string_view(opcodes.getName(opcode)) == name) entry->second = opcode;
  }
  return entry->second;
}

std::string_view plain_access_opcode(Isa isa, const InstructionClass& type) {
  using Opcodes = std::array<std::string_view, 5>;  // General, scalar, 128, 256 and 512 bits.
  static constexpr Opcodes x86_loads{"MOV64rm", "VMOVSDrm", "VMOVUPDrm", "VMOVUPDYrm", "VMOVUPDZrm"};
  static constexpr Opcodes x86_stores{"MOV64mr", "VMOVSDmr", "VMOVUPDmr", "VMOVUPDYmr", "VMOVUPDZmr"};
  static constexpr Opcodes arm_loads{"LDRXui", "LDRDui", "LDRQui", "LD1D_IMM", "LD1D_IMM"};
  static constexpr Opcodes arm_stores{"STRXui", "STRDui", "STRQui", "ST1D_IMM", "ST1D_IMM"};
  const bool loads = type.kind == InstructionKind::load;
  const auto& opcodes =
      isa == Isa::x86_64 ? (loads ? x86_loads : x86_stores) : (loads ? arm_loads : arm_stores);
  return opcodes[type.precision == Precision::integer ? 0
                 : type.bits < 128                    ? 1
                 : type.bits < 256                    ? 2
                 : type.bits < 512                    ? 3
                                                      : 4];
}

}  // namespace

struct LlvmCosts::Parts {
  const McTarget& mc;
  const llvm::MCSubtargetInfo& cpu;
  llvm::mca::InstrumentManager instruments{cpu, *mc.opcodes, false};
  llvm::mca::InstrBuilder builder{cpu, *mc.opcodes, *mc.registers, mc.analysis.get(), instruments, 0};
  std::map<std::uint64_t, PortSet> ports_by_mask;  // MCA names a resource by a mask.

  // x86 uses these only for the time that a memory operand takes, which is a micro-operation of its own here.
  [[nodiscard]] std::vector<MicroOpInput> late_inputs(const llvm::MCInst& inst,
                                                      const llvm::mca::InstrDesc& description) const {
    std::vector<MicroOpInput> inputs;
    const auto advances =
        cpu.getReadAdvanceEntries(*cpu.getSchedModel().getSchedClassDesc(description.SchedClassID));
    if (advances.empty() || mc.triple.isX86()) return inputs;
    for (const auto& read : description.Reads) {
      if (read.isImplicitRead() || !inst.getOperand(read.OpIndex).isReg()) continue;
      for (const Register whole : mc.whole_registers[inst.getOperand(read.OpIndex).getReg().id()]) {
        auto& input = inputs.emplace_back(MicroOpInput{whole});
        for (const auto& advance : advances) {
          if (advance.UseIdx == read.UseIndex)
            input.late.emplace_back(advance.WriteResourceID, advance.Cycles);
        }
      }
    }
    return inputs;
  }
};

LlvmCosts::LlvmCosts(const Target& target) : target_(target) {
  const auto& cpu = cached_cpu(target);
  const auto& model = cpu.getSchedModel();
  if (!model.hasInstrSchedModel()) {
    throw InputError(
        fmt::format("LLVM has no scheduling model for the CPU '{}'; name a similar one", target.cpu));
  }
  parts_ = std::unique_ptr<Parts>(new Parts{McTarget::of(target.isa), cpu});
  std::vector<std::uint64_t> masks(model.getNumProcResourceKinds());
  llvm::mca::computeProcResourceMasks(model, masks);
  for (unsigned index = 1; index < masks.size(); ++index) {
    const auto& unit = *model.getProcResource(index);
    if (unit.SubUnitsIdxBegin == nullptr)
      parts_->ports_by_mask[masks[index]] = add_ports(unit.Name, int(unit.NumUnits));
  }
  for (unsigned index = 1; index < masks.size(); ++index) {
    const auto& group = *model.getProcResource(index);
    if (group.SubUnitsIdxBegin == nullptr) continue;
    PortSet members = 0;
    for (const unsigned member : llvm::ArrayRef(group.SubUnitsIdxBegin, group.NumUnits))
      members |= parts_->ports_by_mask[masks[member]];
    parts_->ports_by_mask[masks[index]] = ports_by_name_[lower_case(group.Name)] = members;
    group_names_.emplace_back(group.Name);
  }
}

LlvmCosts::~LlvmCosts() = default;

PortSet LlvmCosts::add_ports(const std::string& name, int units) {
  const auto [entry, is_new] = ports_by_name_.try_emplace(lower_case(name));
  if (!is_new) return entry->second;
  if (port_names_.size() + units > most_ports) {
    throw InputError(
        fmt::format("core.extra_ports: more than {} ports with LLVM's; remove some", most_ports));
  }
  group_names_.push_back(name);
  for (int unit = 0; unit < units; ++unit) {
    const PortSet port = PortSet{1} << port_names_.size();
    port_names_.push_back(units == 1 ? name : fmt::format("{}.{}", name, unit));
    ports_by_name_[lower_case(port_names_.back())] = port;
    entry->second |= port;
  }
  return entry->second;
}

PortSet LlvmCosts::ports_named(const std::string& name) const {
  const auto found = ports_by_name_.find(lower_case(name));
  if (found != ports_by_name_.end()) return found->second;
  throw InputError(fmt::format("core.instructions: '{}' is no port of {} and is not in core.extra_ports; {}",
                               name, target_.cpu, suggest(name, group_names_)));
}

std::optional<Cost> LlvmCosts::of(const llvm::MCInst& inst) {
  auto built = parts_->builder.createInstruction(inst, {});
  if (!built) {
    llvm::consumeError(built.takeError());
    return std::nullopt;
  }
  const auto& description = (*built)->getDesc();
  Cost cost{
      .latency = double(description.MaxLatency),
      .slots = double(description.NumMicroOps),
      .forwarding_class = description.Writes.empty() ? 0 : description.Writes.front().SClassOrWriteResourceID,
      .late_inputs = parts_->late_inputs(inst, description)};
  for (const auto& [mask, usage] : description.Resources) {
    if (usage.size() > 0) cost.demands.push_back({parts_->ports_by_mask.at(mask), double(usage.size())});
  }
  return cost;
}

std::optional<Cost> LlvmCosts::of_opcode(unsigned opcode) {
  const auto& mc = parts_->mc;
  llvm::MCInst inst;
  inst.setOpcode(opcode);
  for (const auto& operand : mc.opcodes->get(inst.getOpcode()).operands()) {
    const bool in_address = operand.OperandType == llvm::MCOI::OPERAND_MEMORY;
    inst.addOperand(operand.RegClass < 0
                        ? llvm::MCOperand::createImm(0)
                        : llvm::MCOperand::createReg(
                              in_address ? llvm::MCRegister()
                                         : mc.registers->getRegClass(operand.RegClass).getRegister(0)));
  }
  return of(inst);
}

std::optional<Cost> LlvmCosts::of_access(const InstructionClass& type) {
  return of_opcode(cached_opcode(*parts_->mc.opcodes, plain_access_opcode(target_.isa, type)));
}

// LLVM numbers opcodes by name, so VADDPDZrr lies close after VADDPDZrm and the broadcasting VADDPDZrmb.
std::optional<Cost> LlvmCosts::of_register_form(const llvm::MCInst& inst) {
  constexpr unsigned furthest_form = 64;
  const auto& opcodes = *parts_->mc.opcodes;
  auto name = opcodes.getName(inst.getOpcode()).str();
  const auto memory = name.rfind('m');
  if (target_.isa != Isa::x86_64 || memory == std::string::npos) return std::nullopt;
  name.replace(memory, name.compare(memory, 2, "mb") == 0 ? 2 : 1, "r");
  const unsigned end = std::min(inst.getOpcode() + furthest_form, opcodes.getNumOpcodes());
  for (unsigned opcode = inst.getOpcode(); opcode < end; ++opcode) {
    if (opcodes.getName(opcode) == name) return of_opcode(opcode);
  }
  return std::nullopt;
}

double LlvmCosts::micro_ops_of_fused_load() {
  if (target_.isa != Isa::x86_64) return 0;
  return of_opcode(cached_opcode(*parts_->mc.opcodes, "ADD64rm")).value_or(Cost{}).slots - 1;
}

std::optional<Cost> LlvmCosts::of_masked_blend(int bits) {
  return of_opcode(cached_opcode(*parts_->mc.opcodes, bits == 512   ? "VBLENDMPDZrrk"
                                                      : bits == 256 ? "VBLENDMPDZ256rrk"
                                                                    : "VBLENDMPDZ128rrk"));
}

PortSet LlvmCosts::integer_ports() {
  const auto opcode = cached_opcode(*parts_->mc.opcodes, target_.isa == Isa::x86_64 ? "ADD64rr" : "ADDXrr");
  return tightest_ports(of_opcode(opcode).value_or(Cost{}).demands);
}

int LlvmCosts::issue_width() const { return int(parts_->cpu.getSchedModel().IssueWidth); }
int LlvmCosts::window() const { return int(parts_->cpu.getSchedModel().MicroOpBufferSize); }
int LlvmCosts::misprediction() const { return int(parts_->cpu.getSchedModel().MispredictPenalty); }
bool LlvmCosts::has_feature(const std::string& name) const { return parts_->cpu.checkFeatures("+" + name); }

std::string LlvmCosts::borrowed_from() const {
  // The CPUs that LLVM's models were written for.
  static constexpr auto owners = std::to_array<std::string_view>(
      {"sandybridge",    "haswell",     "broadwell",      "skylake",     "skylake-avx512",
       "icelake-server", "alderlake",   "sapphirerapids", "znver1",      "znver2",
       "znver3",         "znver4",      "thunderx2t99",   "a64fx",       "cortex-a57",
       "neoverse-n1",    "neoverse-n2", "neoverse-v1",    "neoverse-v2", "apple-a7"});
  // These have the very core of an owner.
  static constexpr auto twins =
      std::to_array<std::string_view>({"cascadelake", "cooperlake", "emeraldrapids", "grace"});
  if (std::ranges::count(twins, target_.cpu) > 0) return "";
  const auto& cpu = parts_->cpu;
  for (const auto owner : owners) {
    const bool shares =
        cpu.isCPUStringValid(owner) && &cpu.getSchedModelForCPU(owner) == &cpu.getSchedModel();
    if (shares && owner != target_.cpu) return std::string(owner);
  }
  return "";
}

}  // namespace cyclecast
