#include "engine/frontend/matching/trip_size.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/frontend/matching/origins.hpp"
#include "engine/program/polynomial.hpp"

namespace cyclecast {
namespace {

constexpr std::int64_t most_iterations_per_trip = 4096;

struct Movement {
  std::int64_t bytes = 0;
  bool stores = false;

  auto operator<=>(const Movement&) const = default;
};

// Hoisted or merged instructions may have lost their line.
bool may_come_from(const Instruction& instruction, const SourceLoop& loop) {
  return instruction.origin.empty() || instruction.origin.front().line == 0 || comes_from(instruction, loop);
}

std::set<Movement> machine_steps(const MachineLoop& machine_loop, const SourceLoop& loop) {
  std::set<Movement> steps;
  for (const auto& instruction : machine_loop.instructions) {
    if (!moves_data(instruction) || instruction.memory->motion != Motion::constant_step) continue;
    const MemoryOperand& operand = *instruction.memory;
    if ((operand.loads || operand.stores) && comes_from(instruction, loop))
      steps.insert({std::abs(operand.step), operand.stores});
  }
  return steps;
}

// Where the compiler knows a cursor that we do not, as in a search, it moves by the element.
struct SourceStrides {
  std::set<Movement> sure, possible;
};

SourceStrides source_strides(const SourceLoop& loop, const Kernel& kernel, int depth, const SizeValues& known,
                             bool unit_strides) {
  SourceStrides strides;
  for (const auto& access : loop.accesses) {
    const std::int64_t element = kernel.arrays[access.array].element.bytes;
    const auto linear = linear_in(access.address.bound(known), Expression::counter(depth));
    if (!linear || (access.index && access.index->depth >= depth))
      strides.possible.insert({element, access.stores});
    if (!linear) continue;
    if (const auto bytes = linear->slope.constant()) {
      if (*bytes != 0) strides.sure.insert({std::abs(*bytes), access.stores});
    } else if (unit_strides) {
      strides.sure.insert({element, access.stores});
    }
  }
  return strides;
}

// Of the accesses that a compiler cannot merge or hoist.
double moving_bytes(const SourceLoop& loop, bool stores_only) {
  std::vector<const SourceAccess*> distinct;
  double bytes = 0;
  for (const auto& access : loop.accesses) {
    const bool moves = (access.address.counters() >> loop.depth & 1U) != 0 ||
                       (access.index && access.index->depth == loop.depth);
    const bool repeated = std::ranges::any_of(distinct, [&](const SourceAccess* other) {
      return other->array == access.array && other->stores == access.stores &&
             other->address == access.address &&
             (!access.index || (other->index && other->index->draw == access.index->draw));
    });
    if (!moves || repeated || (stores_only && !access.stores)) continue;
    distinct.push_back(&access);
    bytes += access.type.bytes;
  }
  return bytes;
}

struct BodyWork {
  double flops = 0, stored = 0, moved = 0;  // The last two in bytes.
};

BodyWork source_work(const SourceLoop& loop) {
  BodyWork work{0, moving_bytes(loop, true), moving_bytes(loop, false)};
  for (const auto& step : loop.steps) work.flops += step.essential ? step.operations.total() : 0;
  return work;
}

BodyWork machine_work(const MachineLoop& machine_loop, const SourceLoop& loop) {
  BodyWork work;
  for (const auto& instruction : machine_loop.instructions) {
    if (!may_come_from(instruction, loop)) continue;
    work.flops += instruction.operations.total();
    if (!moves_data(instruction)) continue;
    work.stored += instruction.memory->stores ? instruction.memory->bytes : 0;
    work.moved += (instruction.memory->stores + instruction.memory->loads) * instruction.memory->bytes;
  }
  return work;
}

std::optional<double> ratio(double machine, double source) {
  return source > 0 && machine > 0 ? std::optional(machine / source) : std::nullopt;
}

}  // namespace

StrideEvidence step_from_strides(const MachineLoop& machine_loop, const SourceLoop& innermost,
                                 const Kernel& kernel, int depth, const SizeValues& known,
                                 bool unit_strides) {
  const std::set<Movement> steps = machine_steps(machine_loop, innermost);
  if (steps.empty()) return {};
  const SourceStrides strides = source_strides(innermost, kernel, depth, known, unit_strides);
  std::set<Movement> all = strides.sure;
  all.insert(strides.possible.begin(), strides.possible.end());

  StrideEvidence best{.consistent = false};
  std::ptrdiff_t most_found = -1;
  for (const auto& stride : all) {
    const std::int64_t step = stride.bytes == 0 ? 0 : steps.begin()->bytes / stride.bytes;
    if (step < 1 || step > most_iterations_per_trip) continue;
    const bool explains = std::ranges::all_of(steps, [&](const Movement& moved) {
      // Blending loads what it is about to store.
      return moved.bytes % step == 0 &&
             (all.contains({moved.bytes / step, moved.stores}) || all.contains({moved.bytes / step, true}));
    });
    const auto found = std::ranges::count_if(
        strides.sure, [&](const Movement& sure) { return steps.contains({sure.bytes * step, sure.stores}); });
    if (explains && found > most_found) {
      best = {true, static_cast<int>(step)};
      most_found = found;
    }
  }
  return best;
}

std::optional<double> WorkEvidence::best() const {
  return stores && straight ? stores : arithmetic ? arithmetic : stores ? stores : accesses;
}

WorkEvidence bodies_from_work(const MachineLoop& machine_loop, const SourceLoop& innermost) {
  const auto [machine, source] = std::pair(machine_work(machine_loop, innermost), source_work(innermost));
  return {ratio(machine.flops, source.flops), ratio(machine.stored, source.stored),
          ratio(machine.moved, source.moved),
          std::ranges::all_of(machine_loop.blocks, &Block::on_every_trip) &&
              std::ranges::all_of(innermost.steps, [](const Step& step) { return step.guard == 0; })};
}

double work_mismatch(const MachineLoop& machine_loop, const SourceLoop& innermost, double bodies) {
  const auto [machine, source] = std::pair(machine_work(machine_loop, innermost), source_work(innermost));
  const auto gap = [&](double emitted, double written) {
    return emitted + written > 0 ? std::abs(emitted / bodies - written) / (emitted / bodies + written) : 0;
  };
  return gap(machine.flops, source.flops) + gap(machine.stored, source.stored) +
         gap(machine.moved, source.moved);
}

int step_from_work(const MachineLoop& machine_loop, double bodies) {
  constexpr double tolerance = 1.45;  // Below the distance between any two likely steps.
  for (const std::int64_t step : machine_loop.counter_steps) {
    const auto size = static_cast<double>(std::abs(step));
    if (size < bodies * tolerance && size > bodies / tolerance) return static_cast<int>(size);
  }
  if (std::ranges::any_of(machine_loop.counter_steps,
                          [](std::int64_t step) { return std::abs(step) == 1; }) &&
      bodies < 2 &&
      std::ranges::all_of(
          machine_loop.instructions, [](const auto& instruction) { return instruction.vector_bytes == 0; })) {
    return 1;
  }
  return std::max(1, static_cast<int>(std::lround(bodies)));
}

}  // namespace cyclecast
