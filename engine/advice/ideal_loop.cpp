#include "engine/advice/ideal_loop.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "engine/frontend/binary/readers.hpp"
#include "engine/support/files.hpp"

namespace cyclecast {
namespace {

constexpr int result_registers = 12;          // The two after them hold the operands.
constexpr double instructions_per_trip = 48;  // A judgement: enough to hide the loop's own counting.

enum class Operation { load, store, add, multiply, fused, divide, root, other };

std::string x86_instruction(Operation operation, Lanes lanes, int number, bool has_avx) {
  constexpr std::array names{"movu", "movu", "add", "mul", "fmadd231", "div", "sqrt", "max"};
  const bool scalar = lanes.count() == 1, moves = operation <= Operation::store;
  const char width = lanes.vector_bytes == 64 ? 'z' : lanes.vector_bytes == 32 ? 'y' : 'x';
  const auto in_register = [&](int n) { return fmt::format("%{}mm{}", width, n); };
  const std::string name = fmt::format("{}{}{}{}", has_avx ? "v" : "",
                                       moves && scalar ? "mov" : names[static_cast<int>(operation)],
                                       scalar ? 's' : 'p', lanes.element_bytes > 4 ? 'd' : 's');
  const std::string result = in_register(number % result_registers), operand = in_register(result_registers);
  const int offset = number * lanes.vector_bytes;
  if (operation == Operation::load) return fmt::format("{} {}(%rsi), {}\n", name, offset, result);
  if (operation == Operation::store) return fmt::format("{} {}, {}(%rdi)\n", name, operand, offset);
  if (!has_avx || (operation == Operation::root && !scalar))
    return fmt::format("{} {}, {}\n", name, operand, result);
  return fmt::format("{} {}, {}, {}\n", name, operand, in_register(result_registers + 1), result);
}

std::string arm_instruction(Operation operation, Lanes lanes, int number) {
  constexpr int encodable_offsets = 1024;  // Within the 12 bits of a scaled offset.
  constexpr std::array names{"ldr", "str", "fadd", "fmul", "fmla", "fdiv", "fsqrt", "fmax"};
  const bool scalar = lanes.count() == 1;
  const char type = lanes.element_bytes > 4 ? 'd' : 's';
  const auto in_register = [&](int n) {
    return scalar ? fmt::format("{}{}", type, n) : fmt::format("v{}.{}{}", n, lanes.count(), type);
  };
  const char* name = names[static_cast<int>(operation)];
  const std::string result = in_register(number % result_registers), operand = in_register(result_registers);
  const int offset = number % encodable_offsets * lanes.vector_bytes;
  if (operation == Operation::load)
    return fmt::format("ldr {}{}, [x1, #{}]\n", scalar ? type : 'q', number % result_registers, offset);
  if (operation == Operation::store)
    return fmt::format("str {}{}, [x0, #{}]\n", scalar ? type : 'q', result_registers, offset);
  if (operation == Operation::root) return fmt::format("{} {}, {}\n", name, result, operand);
  if (operation == Operation::fused && scalar)
    return fmt::format("fmadd {0}, {1}, {1}, {1}\n", result, operand);
  return fmt::format("{0} {1}, {2}, {2}\n", name, result, operand);
}

// The kinds take turns, as they would in real code.
std::string loop_text(std::array<double, 8> counts, Lanes lanes, const Target& target) {
  const bool x86 = target.isa == Isa::x86_64;
  const double rounds = std::ceil(std::ranges::max(counts));
  std::string text = "ideal:\n";
  int number = 0;
  for (int round = 0; round < rounds; ++round) {
    for (std::size_t kind = 0; kind < counts.size(); ++kind) {
      if (std::round(counts[kind] * (round + 1) / rounds) == std::round(counts[kind] * round / rounds))
        continue;
      const auto operation = static_cast<Operation>(kind);
      text += x86 ? x86_instruction(operation, lanes, number++, target.vector_bits >= 256)
                  : arm_instruction(operation, lanes, number++);
    }
  }
  return text + (x86 ? "dec %rdx\njne ideal\n" : "subs x2, x2, #1\nb.ne ideal\n");
}

}  // namespace

OperationMix mix_of(const CoreWork& loop, bool every_arm) {
  constexpr double counting_instructions = 2;  // An increment and a comparison.
  OperationMix mix;
  if (!loop.steady) return mix;
  const Lanes lanes = lanes_of(loop);
  const double per_trip = loop.steady->iterations.value;
  for (const Instruction& instruction : loop.steady->instructions()) {
    const double share = (every_arm ? 1 : loop.steady->time->block_shares[instruction.block]) / per_trip;
    const Operations& operations = instruction.operations;
    const double fused = std::min(operations.adds, operations.multiplies);
    mix.fused += share * fused;
    mix.adds += share * (operations.adds - fused);
    mix.multiplies += share * (operations.multiplies - fused);
    mix.divides += share * operations.divides;
    mix.roots += share * operations.roots;
    if (const auto& memory = instruction.memory) {
      const double elements = std::max(1.0, 1.0 * memory->bytes / lanes.element_bytes);
      mix.loads += memory->loads ? share * elements : 0;
      mix.stores += memory->stores ? share * elements : 0;
    } else if (operations.total() == 0 && !instruction.branches &&
               (lanes.count() == 1 || instruction.vector_bytes > 0)) {
      mix.others += share * lanes.count();
    }
  }
  if (lanes.count() == 1) mix.others = std::max(0.0, mix.others - (counting_instructions / per_trip));
  return mix;
}

bool calls_functions(const CoreWork& loop) {
  return loop.steady && std::ranges::any_of(loop.steady->instructions(),
                                            [](const auto& each) { return !each.callee.empty(); });
}

// Most of its arithmetic decides: a sum may load and multiply whole vectors, and then add lane by lane.
bool is_vectorised(const CoreWork& loop) {
  if (!loop.steady) return false;
  double packed = 0, scalar = 0;
  for (const Instruction& instruction : loop.steady->instructions()) {
    (instruction.vector_bytes > 0 ? packed : scalar) += instruction.operations.total();
  }
  return packed + scalar > 0 ? packed > scalar : loop.work.vector_bytes > loop.work.element_bytes;
}

Lanes lanes_of(const CoreWork& loop) {
  const int element = loop.work.element_bytes > 4 ? 8 : 4;
  if (!is_vectorised(loop)) return {element, element};
  const int widest =
      std::ranges::max(loop.steady->instructions(), {}, &Instruction::vector_bytes).vector_bytes;
  return {element, std::clamp(widest, 16, 64)};
}

Lanes vector_lanes(const Machine& machine, int element_bytes) {
  const Target& target = machine.target;
  const int bits = target.isa == Isa::x86_64 ? target.usual_vector_bits() : 128;
  return {element_bytes > 4 ? 8 : 4, bits / 8};
}

InCoreTime ideal_time(const OperationMix& mix, Lanes lanes, const Machine& machine) {
  const bool fuses = machine.peak_double.fma.value > 0;
  const double apart = fuses ? 0 : mix.fused;
  std::array counts{mix.loads,         mix.stores,  mix.adds + apart, mix.multiplies + apart,
                    mix.fused - apart, mix.divides, mix.roots,        mix.others};
  double instructions = 0;
  for (const double count : counts) instructions += count;
  if (instructions <= 0) return {};
  const double copies = std::max(1.0, std::round(instructions_per_trip / std::max(instructions, 1.0)));
  for (double& count : counts) count *= copies;

  // Wider vectors than Neon's are taken to use the same pipes.
  Lanes written = lanes;
  if (machine.target.isa != Isa::x86_64) written.vector_bytes = std::min(lanes.vector_bytes, 16);
  const ScratchFolder scratch;
  write_atomically(scratch.path() / "ideal.s", loop_text(counts, written, machine.target));
  const MachineCode code = read_assembly(scratch.path() / "ideal.s", machine.target);
  const int loop = std::ranges::find(code.loops, false, &MachineLoop::is_function) - code.loops.begin();
  const CoreTime time = core_time(code, loop, machine.core, {.overhead_only = true});
  // The registers are too few to keep the instructions truly independent, so a recurrence does not count.
  CyclesPerTrip busiest = time.recurrence < time.overlapping ? time.overlapping : time.issue;
  for (const PortPressure& port : time.ports) {
    if (port.busy > time.non_overlapping) busiest = std::max(busiest, port.busy);
  }
  const IterationsPerTrip iterations{copies * lanes.count()};
  return {busiest / iterations, time.non_overlapping / iterations};
}

void vectorise(LoopWork& work, const OperationMix& mix, const Machine& machine) {
  const Lanes lanes = vector_lanes(machine, work.element_bytes);
  const InCoreTime time = ideal_time(mix, lanes, machine);
  work.overlapping = time.overlapping;
  work.non_overlapping = time.non_overlapping;
  work.chain.iterations *= std::max(1.0, 1.0 * lanes.vector_bytes / work.vector_bytes);
  work.vector_bytes = lanes.vector_bytes;
  work.loads = mix.loads / lanes.count();
  work.stores = mix.stores / lanes.count();
  work.core_loads = {mix.loads * lanes.element_bytes};
  work.core_stores = {mix.stores * lanes.element_bytes};
}

void scale_core_time(LoopWork& work, InCoreTime from, InCoreTime to) {
  if (from.overlapping.value > 0) work.overlapping *= to.overlapping / from.overlapping;
  if (from.non_overlapping.value > 0) work.non_overlapping *= to.non_overlapping / from.non_overlapping;
}

}  // namespace cyclecast
