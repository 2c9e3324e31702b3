// Plans a machine loop whose streams are all that is known of its data.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "engine/predict/call_plan.hpp"
#include "engine/predict/diagnostics.hpp"
#include "engine/predict/loop_work.hpp"
#include "engine/predict/stretch_times.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

// Without a size, enough trips that no cache holds a stream.
constexpr double endless_trips = 1LL << 34;
// Stands for a step that is not in the code: over a page, and odd, to spread over the sets.
constexpr int lines_per_runtime_step = 65;

struct Streams {
  Loop nest;
  int arrays = 0;  // One per stream.
  Diagnostics diagnostics;
};

Streams streams_of(const MachineLoop& loop, const CoreTime& time, double trips, const CallSetting& setting) {
  Loop nest{static_cast<std::int64_t>(std::ceil(trips)), trips / std::ceil(trips), true};
  Diagnostics diagnostics;
  std::map<int, int> arrays;
  for (const auto& instruction : loop.instructions) {
    if (!moves_data(instruction) || time.block_shares[instruction.block] == 0) continue;
    const MemoryOperand& operand = *instruction.memory;
    const int lanes = operand.gathers ? operand.bytes / std::max(1, operand.element_bytes) : 1;
    Access access{.array = setting.before.nests.arrays +
                           arrays.try_emplace(operand.stream, arrays.size()).first->second,
                  .offset = operand.offset,
                  .bytes = operand.bytes / lanes,
                  .share = time.block_shares[instruction.block],
                  .account = setting.before.nests.accounts};
    if (operand.motion == Motion::constant_step) {
      access.strides[0] = operand.step;
    } else if (operand.motion == Motion::runtime_step) {
      access.strides[0] = static_cast<std::int64_t>(setting.line.value) * lines_per_runtime_step * lanes;
      add_once(diagnostics, says::runtime_step({}));
    } else {
      access.scatter = {
          .span = {std::ceil(trips) * operand.bytes},
          .locality = choice_for(setting.data.locality, "").value_or(setting.data.assumed_locality())};
      add_once(diagnostics, says::stream_locality({}, access.scatter->locality));
    }
    for (int lane = 0; lane < lanes; ++lane) {
      for (const bool stores : {false, true}) {
        access.stores = stores;
        access.non_temporal = stores && operand.non_temporal;
        if (stores ? operand.stores : operand.loads) nest.body.emplace_back(access);
      }
      access.offset += access.strides[0] / lanes;
      if (access.scatter) ++access.scatter->draw;
    }
  }
  return {std::move(nest), static_cast<int>(arrays.size()), std::move(diagnostics)};
}

// Of the streams that it stores to, those without gaps.
double whole_line_share(const MachineLoop& loop) {
  std::map<int, double> covered;
  for (const auto& instruction : loop.instructions) {
    if (!moves_data(instruction) || !instruction.memory->stores) continue;
    const MemoryOperand& store = *instruction.memory;
    const bool counts = store.motion == Motion::constant_step && loop.blocks[instruction.block].on_every_trip;
    covered[store.stream] += counts ? 1.0 * store.bytes / static_cast<double>(std::abs(store.step)) : 0;
  }
  return share_without_gaps(covered);
}

CoreWork stream_work(const StreamLoop& stream, const Schedule& schedule, double trips,
                     const CallSetting& setting) {
  const MachineVersion steady{setting.function.code, stream.loop, stream.iterations, schedule.time};
  const CoreTime& time = *schedule.time;
  const double per_trip = stream.iterations.value;
  double flops = 0;
  for (const auto& instruction : steady.instructions())
    flops += instruction.operations.total() * time.block_shares[instruction.block];
  const Iterations iterations = stream.iterations * Trips{trips};
  const LoopWork work{.iterations = iterations,
                      .per_cl = {setting.line.value / stream.element_bytes},
                      .overlapping = time.overlapping / stream.iterations,
                      .non_overlapping = time.non_overlapping / stream.iterations,
                      .busiest = schedule.busiest / stream.iterations,
                      .row = iterations,
                      .flops = {flops / per_trip},
                      .core_loads = {schedule.loads.bytes / per_trip},
                      .core_stores = {schedule.stores.bytes / per_trip},
                      .element_bytes = stream.element_bytes,
                      .vector_bytes = std::max(stream.element_bytes, schedule.widest_access),
                      .loads = schedule.loads.count / per_trip,
                      .stores = schedule.stores.count / per_trip,
                      .whole_line_stores = whole_line_share(setting.function.code->loops[stream.loop]),
                      .parallel = true,
                      .parallel_trips = trips,
                      .forks = 1,
                      .serial_build = true};
  return {iterations, work.flops, work, trips * schedule.instructions, steady};
}

// A compiler puts narrower versions of a loop round its main one, for the iterations that this leaves over.
double iterations_left_for(const StreamLoop& stream, double all) {
  double left = all;
  for (const IterationsPerTrip wider : stream.wider_versions)
    left = std::min(left, std::max(stream.iterations.value, std::fmod(all, wider.value)));
  return left;
}

}  // namespace

CallPlan plan_call(const StreamLoop& stream, const CallSetting& setting) {
  const Function& function = setting.function;
  CallPlan plan{.array_names = setting.before.array_names,
                .accounts = setting.before.nests.accounts + 1,
                .sizes = setting.sizes,
                .diagnostics = function.diagnostics};
  const bool sized = !setting.sizes.empty();
  plan.diagnostics.push_back(says::streams_apart({}));
  if (!sized) plan.diagnostics.push_back(says::streams_from_memory({}));
  const double all = sized ? static_cast<double>(setting.sizes.begin()->second) : 0;
  const double own = iterations_left_for(stream, all);
  const double trips = sized ? own / stream.iterations.value : endless_trips;

  const LoopSite site{
      setting.number,        {}, setting.before.nests.accounts, function.name, stream.position,
      {stream.position.line}};
  try {
    const Schedule& schedule =
        setting.timetable.of(*function.code, stream.loop, plain_core_options(setting.data));
    Streams streams = streams_of(function.code->loops[stream.loop], *schedule.time, trips, setting);
    for (int array = 1; array <= streams.arrays; ++array)
      plan.array_names.push_back(fmt::format("stream {}", array));
    plan.statements.emplace_back(std::move(streams.nest));
    Diagnostics diagnostics = schedule.time->diagnostics;
    if (own < all) diagnostics.push_back(says::remainder_loop({}));
    add_once(diagnostics, streams.diagnostics);
    plan.loops.push_back({site, stream_work(stream, schedule, trips, setting), std::move(diagnostics)});
  } catch (const Unsupported& reason) {
    plan.loops.push_back({site, reason.unknown});
  }
  return plan;
}

}  // namespace cyclecast
