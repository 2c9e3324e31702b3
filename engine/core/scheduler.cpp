#include "engine/core/scheduler.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/core/calls.hpp"
#include "engine/frontend/binary/readers.hpp"
#include "engine/support/files.hpp"

namespace cyclecast {
namespace {

Schedule tallied(const MachineLoop& loop, CoreTime time) {
  Schedule schedule;
  for (const auto& instruction : loop.instructions) {
    schedule.instructions += time.block_shares[instruction.block];
    if (!instruction.memory) continue;
    const MemoryOperand& operand = *instruction.memory;
    const bool streams = !operand.local && !operand.gathers && operand.motion != Motion::fixed;
    const auto bytes = static_cast<double>(operand.bytes);
    const AccessTally one{1, bytes, streams && instruction.vector_bytes > 0 && operand.bytes > 8 ? bytes : 0};
    const double share = time.block_shares[instruction.block];
    if (operand.loads) schedule.loads.add(one, share);
    if (operand.stores) schedule.stores.add(one, share);
    if (one.vector_bytes > 0)
      schedule.widest_access =
          std::max(schedule.widest_access, std::min(operand.bytes, instruction.vector_bytes));
  }
  schedule.busiest = time.issue + time.calls;
  for (const PortPressure& port : time.ports) schedule.busiest = std::max(schedule.busiest, port.busy);
  schedule.time = std::make_shared<const CoreTime>(std::move(time));
  return schedule;
}

// Four vectors a trip, of the width that compilers use, as glibc's are.
std::string library_loop(const Target& target, bool copies) {
  std::string text = "library:\n";
  if (target.isa == Isa::aarch64) {
    if (copies) text += "ldp q0, q1, [x1]\nldp q2, q3, [x1, #32]\nadd x1, x1, #64\n";
    return text + "stp q0, q1, [x0]\nstp q2, q3, [x0, #32]\nadd x0, x0, #64\ncmp x0, x2\nb.ne library\n";
  }
  const int bytes = std::max(16, target.usual_vector_bits() / 8);
  const auto* move = bytes > 16 ? "vmovups" : "movups";
  const char kind = bytes == 64 ? 'z' : bytes == 32 ? 'y' : 'x';
  for (int n = 0; n < 4; ++n) {
    if (copies) text += fmt::format("{} {}(%rsi), %{}mm{}\n", move, n * bytes, kind, n);
    text += fmt::format("{} %{}mm{}, {}(%rdi)\n", move, kind, n, n * bytes);
  }
  if (copies) text += fmt::format("add ${}, %rsi\n", 4 * bytes);
  return text + fmt::format("add ${}, %rdi\ncmp %rdx, %rdi\njne library\n", 4 * bytes);
}

}  // namespace

CoreTime Timetable::timed(const MachineCode& code, int loop, CoreOptions options, int depth) const {
  constexpr int deepest_call = 8;  // Also ends recursion, which then has no price.
  std::map<std::string, Cycles> from_bodies;
  for (const auto& instruction : code.loops[loop].instructions) {
    const std::string& callee = instruction.callee;
    if (callee.empty() || options.overheads.contains(callee) || depth == deepest_call ||
        from_bodies.contains(callee))
      continue;
    const auto body = std::ranges::find_if(
        code.loops, [&](const auto& other) { return other.is_function && other.symbol == callee; });
    if (body == code.loops.end() || !body->inner_loops.empty() || body->symbol == code.loops[loop].symbol)
      continue;
    if (listed_price(callee, options.call_prices, model_, 0)) continue;
    const CoreOptions inside{.branch_probability = options.branch_probability,
                             .misprediction_rate = options.misprediction_rate,
                             .unpredictable_share = options.unpredictable_share,
                             .slow_operands = options.slow_operands,
                             .call_prices = options.call_prices};
    from_bodies[callee] =
        timed(code, static_cast<int>(body - code.loops.begin()), inside, depth + 1).total * Trips{1};
  }
  options.call_prices.merge(from_bodies);
  return core_time(code, loop, model_, options);
}

const Schedule& Timetable::of(const MachineCode& code, int loop, const CoreOptions& options) {
  const std::pair key(&code, loop);
  {
    const std::scoped_lock lock(mutex_);
    for (auto [entry, end] = known_.equal_range(key); entry != end; ++entry) {
      if (entry->second.first == options) return entry->second.second;
    }
  }
  Schedule schedule = tallied(code.loops[loop], timed(code, loop, options, 0));
  const std::scoped_lock lock(mutex_);
  return known_.emplace(key, std::pair(options, std::move(schedule)))->second.second;
}

CyclesPerTrip Timetable::steady_state_of(const RunningLoop& nest) {
  {
    const std::scoped_lock lock(mutex_);
    if (const auto known = nests_.find(nest); known != nests_.end()) return known->second;
  }
  const CyclesPerTrip time = steady_state(nest);
  const std::scoped_lock lock(mutex_);
  return nests_[nest] = time;
}

Timetable& Scheduler::timetable(const PortModel& model) {
  const std::scoped_lock lock(mutex_);
  const auto known = std::ranges::find(timetables_, model, &Timetable::model);
  return known != timetables_.end() ? *known : timetables_.emplace_back(model);
}

std::shared_ptr<const MachineCode> Scheduler::library_code(bool copies) {
  const std::scoped_lock lock(mutex_);
  auto& code = copies ? copy_ : fill_;
  if (!code) {
    const ScratchFolder scratch;
    write_atomically(scratch.path() / "library.s", library_loop(target_, copies));
    code = std::make_shared<const MachineCode>(read_assembly(scratch.path() / "library.s", target_));
  }
  return code;
}

}  // namespace cyclecast
