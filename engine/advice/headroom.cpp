// A kernel's bound is the longer of two times: its arithmetic in ideal vector code, and reading and writing
// each of its arrays once from the level that holds the pass's data.
#include <utility>

#include "engine/advice/ideal_loop.hpp"
#include "engine/advice/limits.hpp"
#include "engine/advice/step_graph.hpp"
#include "engine/predict/plan_traffic.hpp"

namespace cyclecast {
namespace {

std::vector<ArrayUse> uses_of_call(const AdviceSubject& subject, int call) {
  const PlannedCall& planned = subject.plan.calls[call];
  return array_uses(std::span(subject.nests().body).subspan(planned.first_statement, planned.statements),
                    subject.nests().arrays, subject.baseline.machine.line);
}

struct LeastWork {
  std::string kernel;
  Seconds arithmetic;  // On one core.
  LinkTraffic data;
  Seconds one_core, team;  // As predicted.
  Flops flops;
  Bytes from_memory;  // For the team, as predicted.
  std::vector<int> loops;
};

// Adds and multiplies may all fuse.
Seconds arithmetic_time(const CoreWork& loop, const Machine& machine) {
  const OperationMix mix = mix_of(loop);
  const double fused = std::min(mix.adds, mix.multiplies);
  const OperationMix least{.adds = mix.adds - fused,
                           .multiplies = mix.multiplies - fused,
                           .fused = mix.fused + fused,
                           .divides = mix.divides,
                           .roots = mix.roots};
  Lanes lanes = vector_lanes(machine, loop.work.element_bytes);
  if (machine.target.isa == Isa::x86_64) lanes.vector_bytes = machine.target.vector_bits / 8;
  CyclesPerIteration time = std::min(ideal_time(least, lanes, machine).total(), loop.work.overlapping);
  if (loop.steady)
    time = std::max(
        time, loop.steady->time->calls / loop.steady->iterations / (is_vectorised(loop) ? 1 : lanes.count()));
  return time * loop.work.iterations / machine.clock;
}

std::pair<double, std::string> distance_of(const LeastWork& least, Seconds time, Bytes footprint,
                                           const Machine& machine, const Conditions& conditions) {
  const Team& team = conditions.team;
  const auto room = room_per_core(machine, team);
  const std::size_t level = conditions.cold ? room.size() : std::ranges::count_if(room, [&](Bytes each) {
    return each * team.cores < footprint;
  });
  std::pair<Seconds, std::string> bound{least.arithmetic / team.cores, "peak arithmetic"};
  const Bytes loads = least.data.loaded, stores = least.data.written_back;
  if ((loads + stores).value > 0) {
    const Iterations once{1};
    const LoopWork work{
        .iterations = once, .core_loads = loads / once, .core_stores = stores / once, .parallel = true};
    const Seconds moving =
        once / *roofline(machine, work, Traffic(level, least.data), team).levels[level].limit;
    if (moving > bound.first)
      bound = {moving, (level == room.size() ? "memory" : machine.level_name(level)) + " bandwidth"};
  }
  return {bound.first.value > 0 ? std::max(1.0, time / bound.first) : 1, bound.second};
}

// Each array crosses the caches once in a pass: in where it is first needed, out where it is last written if
// anything reads it afterwards, or nothing reads it at all.
Plan without_traffic_between_calls(const AdviceSubject& workload, const StepUses& uses) {
  const int arrays = workload.nests().arrays;
  std::vector<int> first_reader(arrays, -1), last_writer(arrays, -1);
  for (int array = 0; array < arrays; ++array) {
    Bytes whole;
    for (const auto& call : uses) whole = std::max(whole, call[array].touched());
    bool consumed = false;
    for (int call = 0; call < std::ssize(uses); ++call) {
      const bool reads = uses[call][array].read > whole / 2;
      if (reads && first_reader[array] < 0 && last_writer[array] < 0) first_reader[array] = call;
      consumed = consumed || reads;
      if (uses[call][array].written <= whole / 2) continue;
      last_writer[array] = call;
      consumed = false;
    }
    if (consumed && first_reader[array] < 0) last_writer[array] = -1;
  }
  Plan changed = workload.plan;
  remove_accesses(nests_in(changed).body, [&](const Access& access) {
    const int call = workload.site(workload.loop_of(access.account)).call - workload.first_call;
    return call != (access.stores ? last_writer : first_reader)[access.array];
  });
  return changed;
}

}  // namespace

std::vector<Headroom> headroom_of(const AdviceSubject& subject) {
  const Baseline& baseline = subject.baseline;
  const Machine& machine = baseline.machine;
  std::vector<LeastWork> works;
  int counted_call = -1;
  for (const int loop : subject.running) {
    const auto known = std::ranges::find(works, subject.kernel_name(loop), &LeastWork::kernel);
    LeastWork& least = known == works.end() ? works.emplace_back(subject.kernel_name(loop)) : *known;
    const LoopResult& by_team = *baseline.predictions.team.loops[subject.first_loop + loop].result;
    least.loops.push_back(loop);
    least.arithmetic += arithmetic_time(by_team.core, machine);
    least.one_core += subject.predicted(loop).seconds();
    least.team += by_team.timing.seconds;
    least.flops += by_team.core.work.flops * by_team.core.work.iterations;
    least.from_memory += both_ways(by_team.traffic.back());
    const int call = subject.site(loop).call;
    if (std::exchange(counted_call, call) == call) continue;
    const double repeats = subject.plan.calls[call].count * subject.plan.calls[call].weight;
    for (const ArrayUse& use : uses_of_call(subject, call)) {
      least.data.loaded += repeats * use.read;
      least.data.written_back += repeats * use.written;
    }
  }
  Bytes footprint;
  for (const ArrayUse& use : array_uses(subject.nests().body, subject.nests().arrays, machine.line)) {
    footprint += use.touched();
  }
  std::vector<Headroom> rows;
  for (const LeastWork& least : works) {
    Headroom& row = rows.emplace_back(least.kernel, subject.position_of(subject.slowest_of(least.loops)));
    row.share = least.one_core / baseline.seconds.one_core;
    std::tie(row.distance.one_core, row.bound.one_core) =
        distance_of(least, least.one_core, footprint, machine, baseline.conditions.one_core);
    std::tie(row.distance.team, row.bound.team) =
        distance_of(least, least.team, footprint, machine, baseline.conditions.team);
    if (least.from_memory.value > 0) row.intensity = least.flops / least.from_memory;
  }
  return rows;
}

DataFlow data_flow_of(const AdviceSubject& workload) {
  const Baseline& baseline = workload.baseline;
  DataFlow flow;
  StepUses uses;
  for (int call = workload.first_call; call < workload.first_call + workload.calls; ++call) {
    flow.nodes.push_back({workload.plan.program->calls[call].name});
    uses.push_back(uses_of_call(workload, call));
  }
  for (const int loop : workload.running) {
    flow.nodes[workload.site(loop).call - workload.first_call].share +=
        workload.predicted(loop).seconds() / baseline.seconds.one_core;
  }
  for (const Handover& each : handovers(uses)) {
    flow.edges.push_back({each.from, each.to, workload.array_name(each.array), each.bytes, each.next_pass});
  }
  const Gain gain = workload.trial(without_traffic_between_calls(workload, uses), workload.running).gain;
  flow.between_kernels = {std::max(0.0, 1 - (1 / gain.one_core)), std::max(0.0, 1 - (1 / gain.team))};
  flow.sentence = fmt::format(
      "Traffic between kernels takes {:.0f}% of the time on one core and {:.0f}% on {}: that much would "
      "go if each array crossed the caches only once in a pass, and temporaries never.",
      100 * flow.between_kernels.one_core, 100 * flow.between_kernels.team,
      baseline.conditions.team.team.cores);
  return flow;
}

}  // namespace cyclecast
