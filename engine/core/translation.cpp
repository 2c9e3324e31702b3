#include "engine/core/translation.hpp"

#include <algorithm>
#include <bit>

#include "engine/core/diagnostics.hpp"
#include "engine/core/extensions.hpp"
#include "engine/core/llvm_costs.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

InstructionClass access_class(InstructionKind kind, const DecodedAccess& access) {
  const int bytes = access.operand.bytes / access.parts;
  return {kind,
          access.general                      ? Precision::integer
          : access.operand.element_bytes == 4 ? Precision::f32
                                              : Precision::f64,
          bytes < 16 ? InstructionClass::scalar : 8 * int(std::bit_ceil(unsigned(bytes)))};
}

bool moves_by_mask(const Decoded& instruction) {
  return instruction.type.kind == InstructionKind::blend && instruction.mnemonic.stem.starts_with("vmov");
}

std::vector<Register> with_flags_apart(std::vector<Register> registers, Flags used) {
  const auto flags = std::ranges::find(registers, reg::flags);
  if (flags == registers.end() || used == Flags::others) return registers;
  *flags = reg::carry;
  if (used == Flags::all) registers.push_back(reg::flags);
  return registers;
}

std::vector<MicroOpInput> inputs_from(const std::vector<Register>& registers) {
  std::vector<MicroOpInput> inputs;
  for (const Register each : registers) {
    if (each != reg::none) inputs.push_back({each});
  }
  return inputs;
}

}  // namespace

class Core::Translator {
 public:
  Translator(const Target& target, PortModel model, bool slow_operands)
      : target_(target), model_(std::move(model)), slow_operands_(slow_operands), costs_(target) {
    for (const auto& [name, units] : model_.extra_ports) costs_.add_ports(name, units);
    for (const auto& [type, correction] : model_.instructions) {
      if (correction.ports) demands_of(*correction.ports);  // Reports a wrong name even if no loop needs it.
    }
    for (const auto& [mnemonic, correction] : model_.mnemonics) {
      if (correction.ports) demands_of(*correction.ports);
    }
    if (const int more = model_.integer_units - std::popcount(integer_ports_); more > 0)
      further_integer_ports_ = costs_.add_ports("integer", more);
    find_memory_ports();
    fill_in_defaults();
  }

  [[nodiscard]] const PortModel& model() const { return model_; }
  [[nodiscard]] const LlvmCosts& costs() const { return costs_; }

  std::vector<MicroOp> translate(const Decoded& instruction, const DecodedAccess* before) {
    refuse_if_absent(instruction);
    if (instruction.flow == Flow::call || instruction.flow == Flow::leave || instruction.flow == Flow::stop) {
      return {{.slots = 1, .outputs = with_flags_apart(instruction.writes, Flags::all)}};
    }
    const auto* access = instruction.access ? &*instruction.access : nullptr;
    const bool computes =
        instruction.type.kind != InstructionKind::load && instruction.type.kind != InstructionKind::store;
    std::vector<MicroOp> parts;
    if (access != nullptr && access->operand.loads) parts.push_back(load(instruction, computes));
    if (!parts.empty() && access->general && before != nullptr && !before->general && !before->operand.stores)
      stall_loads(parts.back(), access_class(InstructionKind::load, *before), false);
    if (computes) parts.push_back(computation(instruction));
    if (access != nullptr && access->operand.stores) {
      parts.push_back(store(instruction, computes));
      stall_loads(parts.back(), parts.back().type,
                  before != nullptr && before->operand.stores && !access->operand.loads);
    }
    if (access != nullptr && takes_indexed_slot(instruction)) parts.front().slots += 1;
    if (access != nullptr && access->written_back != reg::none) parts.push_back(write_back(instruction));
    return parts;
  }

 private:
  [[noreturn]] void refuse(const Decoded& instruction, std::string_view problem) const {
    throw Unsupported(says::foreign_instruction({}, instruction.shown.text, problem, target_.cpu));
  }

  void refuse_if_absent(const Decoded& instruction) {
    if (!instruction.mc) refuse(instruction, "cannot be decoded");
    if (instruction.is_x87) throw Unsupported(says::x87_code({}, instruction.shown.text));
    const bool too_wide = target_.vector_bits > 0 && 8 * instruction.shown.vector_bytes > target_.vector_bits;
    const std::string_view extension = extension_for(instruction, target_.isa);
    const auto [known, is_new] = extensions_.try_emplace(extension, true);
    if (is_new && !extension.empty()) known->second = costs_.has_feature(std::string(extension));
    const bool lacks_extension = !known->second;
    if (too_wide || lacks_extension) refuse(instruction, "does not exist on this CPU");
  }

  void find_memory_ports() {
    for (const auto kind : {InstructionKind::load, InstructionKind::store}) {
      for (const auto precision : {Precision::integer, Precision::f64}) {
        // An Arm core's vector stores pass through its arithmetic pipes.
        if (target_.isa == Isa::aarch64 && precision != Precision::integer) continue;
        for (const auto& demand : costs_.of_access({kind, precision, 128}).value_or(Cost{}).demands)
          memory_ports_ |= demand.on;
      }
    }
  }

  void fill_in_defaults() {
    if (model_.issue_width == 0) model_.issue_width = std::max(1, costs_.issue_width());
    if (model_.window == 0) model_.window = std::max(2 * model_.issue_width, costs_.window());
    // LLVM has no usable figure. In the cores of the catalogue it is a fifth to two fifths of the window.
    if (model_.scheduler == 0) model_.scheduler = std::max(4, model_.window / 3);
    if (model_.vector_registers == 0) model_.vector_registers = model_.window;
    const auto load_latency = [&](Precision precision) {
      return Cycles{access_cost({InstructionKind::load, precision, InstructionClass::scalar}).latency};
    };
    model_.misprediction = model_.misprediction.value_or(Cycles{double(costs_.misprediction())});
    model_.store_forwarding = model_.store_forwarding.value_or(load_latency(Precision::f64));
    model_.integer_store_forwarding =
        model_.integer_store_forwarding.value_or(load_latency(Precision::integer));
    model_.failed_store_forwarding =
        model_.failed_store_forwarding.value_or(*model_.store_forwarding + 2 * load_latency(Precision::f64));
  }

  std::vector<Demand> demands_of(const std::vector<PortDemand>& ports) const {
    std::vector<Demand> demands;
    for (const auto& each : ports) {
      PortSet on = 0;
      for (const auto& name : each.on) on |= costs_.ports_named(name);
      if (each.busy.value > 0) demands.push_back({on, each.busy.value});
    }
    return demands;
  }

  // A divider is busy for long, but the port that feeds it is not, although some of LLVM's models say so.
  void move_to_divider(Cost& cost, const Correction& correction) {
    const double busy = correction.throughput ? correction.throughput->value : throughput_of(cost.demands);
    std::erase_if(cost.demands, [&](const Demand& demand) {
      return costs_.port_names()[std::countr_zero(demand.on)].ends_with("Divider");
    });
    for (auto& demand : cost.demands) demand.cycles = std::min(demand.cycles, demand.cycles > 2 ? 1 : busy);
    if (correction.ports) cost.demands = demands_of(*correction.ports);
    const PortSet divider = costs_.add_ports("divider", 1);
    const auto units = double(std::popcount(divider));
    cost.demands.push_back({divider, busy * units});
  }

  void correct(Cost& cost, const InstructionClass& type, const Correction& correction) {
    using enum InstructionKind;
    if (correction.latency) cost.latency = correction.latency->value;
    if (correction.slots) cost.slots = *correction.slots;
    if ((type.kind == divide || type.kind == sqrt) && type.precision != Precision::integer)
      return move_to_divider(cost, correction);
    if (correction.ports) cost.demands = demands_of(*correction.ports);
    if (!correction.throughput) return;
    const double throughput = correction.throughput->value;
    const bool sequenced = type.kind == gather || type.kind == scatter || type.kind == masked_store;
    if (!sequenced || throughput_of(cost.demands) > throughput) rescale(cost.demands, throughput);
    if (sequenced || cost.demands.empty())
      cost.demands.push_back({costs_.add_ports(InstructionClass{type.kind}.name(), 1), throughput});
  }

  // Neither LLVM's x86 nor its Arm models know what an atomic update costs. Estimates, for a line in L1.
  [[nodiscard]] Correction usual_atomic() const {
    const Cycles each{target_.isa == Isa::x86_64 ? 19.0 : 12.0};
    return {.ports = std::vector<PortDemand>{}, .throughput = each, .slots = 2};
  }

  [[nodiscard]] Correction correction_of(const Decoded& instruction) const {
    if (instruction.type.kind != InstructionKind::atomic)
      return model_.correction(moves_by_mask(instruction)
                                   ? Mnemonic{"vblendmpd", {}, instruction.mnemonic.bits}
                                   : instruction.mnemonic,
                               instruction.sums_lanes ? Correction{} : model_.correction(instruction.type));
    Correction correction = usual_atomic();
    correction.refine_with(model_.correction(instruction.type));
    correction.latency = correction.latency.value_or(Cycles{1});
    return correction;
  }

  // Microcode takes the front end for as long as it runs. LLVM gives all of it the same latency.
  [[nodiscard]] bool has_placeholder(const Cost& cost, const Decoded& instruction) const {
    constexpr double placeholder = 100;
    return target_.isa == Isa::x86_64 && cost.latency == placeholder &&
           instruction.type.kind != InstructionKind::divide;
  }

  const Cost& access_cost(const InstructionClass& type) {
    const auto [entry, is_new] = access_costs_.try_emplace(type);
    if (!is_new) return entry->second;
    auto cost = costs_.of_access(type);
    if (!cost) throw Unsupported(says::access_too_wide({}, target_.cpu, type.bits));
    cost->slots = 1;
    correct(*cost, type, model_.correction(type));
    return entry->second = std::move(*cost);
  }

  void stall_loads(MicroOp& access, const InstructionClass& type, bool in_burst) {
    const auto correction = model_.correction(type);
    Cycles stall = correction.stalls_loads.value_or(Cycles{});
    if (in_burst) stall = correction.burst_stalls_loads.value_or(stall);
    if (stall.value == 0) return;
    const PortSet ports =
        tightest_ports(access_cost({InstructionKind::load, type.precision, type.bits}).demands);
    if (ports == 0) return;
    access.stalled_loads = {{ports, stall.value * std::popcount(ports)}};
    access.demands.push_back(access.stalled_loads.front());
  }

  MicroOp transfer(InstructionKind kind, const Decoded& instruction) {
    const DecodedAccess& access = *instruction.access;
    const auto type = access_class(kind, access);
    Cost cost = access_cost(type);
    if (instruction.type.kind == kind) correct(cost, type, model_.correction_of_form(instruction.mnemonic));
    MicroOp part{.type = type,
                 .demands = cost.demands,
                 .latency = cost.latency,
                 .slots = cost.slots * std::max(1, access.parts / 2),
                 .inputs = inputs_from({access.address.first, access.address.second})};
    if (kind == InstructionKind::store && access.address.second != reg::none) {
      const auto indexed = model_.correction({InstructionKind::indexed_store, type.precision, type.bits});
      if (indexed.ports) part.demands = demands_of(*indexed.ports);
    }
    if (kind == InstructionKind::load && access.general && access.address.second != reg::none) {
      const auto indexed = model_.correction({InstructionKind::indexed_load, type.precision, type.bits});
      part.latency = indexed.latency.value_or(Cycles{part.latency}).value;
    }
    // A pair of scalars moves as one.
    const bool one_transfer = access.operand.bytes <= 16 && !access.operand.gathers;
    for (auto& demand : part.demands) demand.cycles *= one_transfer ? 1 : access.parts;
    return part;
  }

  MicroOp load(const Decoded& instruction, bool computes) {
    auto part = transfer(InstructionKind::load, instruction);
    part.outputs = computes ? std::vector{reg::loaded} : instruction.writes;
    if (computes) part.slots = 0;
    if (!computes) std::ranges::move(inputs_from(instruction.reads), std::back_inserter(part.inputs));
    return part;
  }

  MicroOp store(const Decoded& instruction, bool computes) {
    auto part = transfer(InstructionKind::store, instruction);
    part.latency = 0;  // A load that it feeds takes the forwarding time.
    part.is_vector = !instruction.access->general;
    if (computes && !instruction.access->operand.loads) part.slots = 0;
    std::ranges::move(inputs_from(computes ? std::vector{reg::stored} : instruction.reads),
                      std::back_inserter(part.inputs));
    return part;
  }

  static MicroOp write_back(const Decoded& instruction) {
    const auto& update = instruction.assignments.back();
    return {.type = {.precision = Precision::integer},
            .latency = 1,
            .inputs = inputs_from({update.target, update.addend.first}),
            .outputs = {update.target}};
  }

  // LLVM prices an instruction with its memory operand; here that operand is a micro-operation of its own.
  void take_out_access(Cost& cost, const Decoded& instruction) {
    const auto& access = *instruction.access;
    std::erase_if(cost.demands, [&](const Demand& demand) { return (demand.on & ~memory_ports_) == 0; });
    if (access.operand.loads) {
      const auto plain = costs_.of_access(access_class(InstructionKind::load, access));
      const auto in_registers = costs_.of_register_form(*instruction.mc);
      cost.latency =
          std::max(1.0, in_registers ? in_registers->latency : cost.latency - plain.value_or(Cost{}).latency);
      cost.slots -= fused_load_;
    }
    if (access.operand.stores) cost.slots -= 2 * fused_load_;
    if (target_.isa == Isa::aarch64) cost.slots /= 2;
  }

  MicroOp computation(const Decoded& instruction) {
    auto cost = moves_by_mask(instruction) ? costs_.of_masked_blend(instruction.type.bits)
                                           : costs_.of(*instruction.mc);
    if (!cost && instruction.type.kind == InstructionKind::atomic) cost.emplace();
    if (!cost) refuse(instruction, "has no scheduling data in LLVM's model of this CPU");
    const Correction correction = correction_of(instruction);
    if (instruction.type.kind == InstructionKind::nop) cost->latency = 0;
    const bool is_guess =
        has_placeholder(*cost, instruction) && !correction.latency && !correction.throughput;
    if (instruction.access) take_out_access(*cost, instruction);
    cost->slots = std::max(1.0, cost->slots);
    for (Demand& demand : cost->demands)
      demand.on |= demand.on == integer_ports_ ? further_integer_ports_ : 0;
    if (has_placeholder(*cost, instruction) && !correction.ports)
      cost->demands = {
          {costs_.add_ports("microcode", 1), correction.latency.value_or(Cycles{cost->latency}).value}};
    correct(*cost, instruction.type, correction);
    const double slowest = std::max(cost->latency, correction.slowest.value_or(Cycles{}).value);
    const bool varies = slowest > cost->latency;
    if (slow_operands_ && varies) {
      rescale(cost->demands, throughput_of(cost->demands) * slowest / std::max(1.0, cost->latency));
      cost->latency = slowest;
    }
    if (instruction.is_prefix) *cost = {.slots = 1};

    MicroOp part{.type = instruction.type,
                 .demands = std::move(cost->demands),
                 .latency = cost->latency,
                 .slots = cost->slots,
                 .slowest = varies ? slowest : 0,
                 .is_guess = is_guess,
                 .forwarding_class = cost->forwarding_class,
                 .inputs = inputs_from(with_flags_apart(instruction.reads, instruction.flags_read)),
                 .outputs = with_flags_apart(instruction.writes, instruction.flags_written)};
    if ((instruction.merges || correction.waits_for_destination.value_or(false)) &&
        !instruction.writes.empty() && instruction.writes.front() != reg::flags)
      part.inputs.push_back({instruction.writes.front()});
    part.is_vector = std::ranges::any_of(instruction.reads, reg::is_vector) ||
                     std::ranges::any_of(instruction.writes, reg::is_vector);
    for (auto& input : part.inputs) {
      if (std::ranges::count(cost->late_inputs, input.from, &MicroOpInput::from) == 1)
        input = *std::ranges::find(cost->late_inputs, input.from, &MicroOpInput::from);
    }
    if (instruction.access && instruction.access->operand.loads) part.inputs.push_back({reg::loaded});
    if (instruction.access && instruction.access->operand.stores) part.outputs.push_back(reg::stored);
    return part;
  }

  [[nodiscard]] bool takes_indexed_slot(const Decoded& instruction) const {
    const auto& access = *instruction.access;
    if (access.address.second == reg::none || access.operand.gathers ||
        instruction.type.kind == InstructionKind::load)
      return false;
    if (model_.indexed_slot != IndexedSlot::three_operands) return model_.indexed_slot == IndexedSlot::always;
    // Every AVX form has three operands, even where it names a register twice.
    return access.operand.loads && !access.general && instruction.shown.text.starts_with('v');
  }

  Target target_;
  PortModel model_;
  bool slow_operands_;
  LlvmCosts costs_;
  PortSet integer_ports_ = model_.integer_units > 0 ? costs_.integer_ports() : 0, further_integer_ports_ = 0;
  std::map<std::string_view, bool> extensions_;  // Whether the CPU has them.
  double fused_load_ = costs_.micro_ops_of_fused_load();
  PortSet memory_ports_ = 0;
  std::map<InstructionClass, Cost> access_costs_;
};

Core::Core(const Target& target, PortModel model, bool slow_operands)
    : translator_(std::make_unique<Translator>(target, std::move(model), slow_operands)) {}
Core::~Core() = default;

const PortModel& Core::model() const { return translator_->model(); }
const std::vector<std::string>& Core::port_names() const { return translator_->costs().port_names(); }
std::string Core::borrowed_from() const { return translator_->costs().borrowed_from(); }
std::vector<MicroOp> Core::translate(const Decoded& instruction, const DecodedAccess* before) {
  return translator_->translate(instruction, before);
}

}  // namespace cyclecast
