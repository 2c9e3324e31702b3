#include "engine/predict/prediction.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/machine/catalogue.hpp"
#include "engine/predict/data_notes.hpp"
#include "engine/predict/plan_traffic.hpp"
#include "engine/report/verdict.hpp"
#include "engine/support/error.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

// A link this busy gains nothing to speak of from another core.
constexpr double full_utilisation = 0.97;

Cls lines_of_work(const LoopPrediction& loop) {
  return loop.runs() ? loop.work.iterations / loop.work.per_cl : Cls{};
}

void check_team(const Machine& machine, const Team& team) {
  if (team.cores < 1) throw InputError(fmt::format("--cores {}: give 1 or more", team.cores));
  if (team.cores > machine.topology.cores()) {
    throw InputError(
        fmt::format("--cores {}: {} has {} physical cores, and SMT is not modelled; ask for at most {}",
                    team.cores, machine.name, machine.topology.cores(), machine.topology.cores()));
  }
}

LoopPrediction predict_loop(const PlannedLoop& planned, const std::string& failure, const Traffic& traffic,
                            const Machine& machine, const Team& team) {
  LoopPrediction loop{planned};
  if (loop.modelled()) loop.unsupported = failure;
  if (!loop.modelled()) return loop;
  loop.traffic = traffic;
  loop.ecm.transfers.resize(traffic.size());
  for (std::size_t link = 0; link < traffic.size(); ++link) loop.links.push_back({machine.link_name(link)});
  loop.bottleneck = loop.bound = "core";
  loop.clock = machine.clock;
  if (!loop.runs()) return loop;

  loop.ecm = ecm(machine, loop.work, traffic, traffic.size());
  for (std::size_t link = 0; link < traffic.size(); ++link) {
    loop.links[link].in = traffic[link].in() / loop.work.iterations;
    loop.links[link].out = traffic[link].out() / loop.work.iterations;
    loop.links[link].cycles = loop.ecm.transfers[link];
  }
  const TeamTime time = team_time(machine, loop.work, traffic, team);
  loop.cycles = time.total;
  loop.clock = time.clock;
  loop.seconds = time.total * lines_of_work(loop) / time.clock;
  loop.synchronisation = time.synchronisation;
  loop.bottleneck = time.bottleneck;
  loop.bound = bound_of(loop);
  if (loop.seconds.value > 0) loop.flop_rate = loop.work.flops * loop.work.iterations / loop.seconds;
  return loop;
}

void add_levels(Prediction& prediction, const PlanTraffic& traffic, const Machine& machine) {
  const std::vector<Traffic> isolated = traffic.isolated();
  for (std::size_t i = 0; i < isolated.size(); ++i) {
    LoopPrediction& loop = prediction.loops[i];
    if (!loop.modelled()) continue;
    for (std::size_t level = 0; level < prediction.levels.size(); ++level) {
      const Ecm time = loop.runs() ? ecm(machine, loop.work, isolated[i], level) : Ecm{};
      loop.levels.push_back({prediction.levels[level], time.textbook, time.total});
    }
  }
}

void add_speed_ups(Timing& timing) {
  for (ScalingPoint& point : timing.scaling) {
    if (point.cycles.value > 0) point.speed_up = timing.scaling.front().cycles / point.cycles;
  }
}

void add_scaling(Prediction& prediction, const PlanTraffic& traffic, const Machine& machine, Team team) {
  for (team.cores = 1; team.cores <= machine.topology.cores(); ++team.cores) {
    const std::vector<Traffic> moved =
        team.cores == prediction.cores ? traffic.as_asked() : traffic.on(hierarchy_of(machine, team));
    for (std::size_t i = 0; i < moved.size(); ++i) {
      LoopPrediction& loop = prediction.loops[i];
      if (!loop.modelled()) continue;
      const TeamTime time = loop.runs() ? team_time(machine, loop.work, moved[i], team) : TeamTime{};
      loop.scaling.push_back({team.cores, time.total});
      if (!loop.saturation && time.utilisation >= full_utilisation) loop.saturation = team.cores;
    }
  }
  for (LoopPrediction& loop : prediction.loops) add_speed_ups(loop);
}

void add_to_kernel(KernelPrediction& kernel, const LoopPrediction& loop) {
  const double weight = kernel.work.value > 0 ? lines_of_work(loop) / kernel.work : 0;
  kernel.cycles += weight * loop.cycles;
  kernel.seconds += loop.seconds;
  kernel.levels.resize(loop.levels.size());
  for (std::size_t i = 0; i < loop.levels.size(); ++i) {
    kernel.levels[i].level = loop.levels[i].level;
    kernel.levels[i].textbook += weight * loop.levels[i].textbook;
    kernel.levels[i].refined += weight * loop.levels[i].refined;
  }
  kernel.scaling.resize(loop.scaling.size());
  for (std::size_t i = 0; i < loop.scaling.size(); ++i) {
    kernel.scaling[i].cores = loop.scaling[i].cores;
    kernel.scaling[i].cycles += weight * loop.scaling[i].cycles;
  }
}

void sum_kernel(KernelPrediction& kernel, const Prediction& prediction) {
  const auto& loops = prediction.loops;
  kernel.main_loop = *std::ranges::max_element(kernel.loops, {}, [&](int i) { return loops[i].seconds; });
  kernel.complete = std::ranges::all_of(kernel.loops, [&](int i) { return loops[i].modelled(); });
  if (!kernel.complete) return;
  for (const int i : kernel.loops) add_to_kernel(kernel, loops[i]);
  const LoopPrediction& main = loops[kernel.main_loop];
  kernel.bottleneck = main.bottleneck;
  kernel.bound = main.bound;
  kernel.saturation = main.saturation;
  add_speed_ups(kernel);
  if (!kernel.scaling.empty()) kernel.socket_speed_up = kernel.scaling[prediction.socket_cores - 1].speed_up;
}

void add_kernels(Prediction& prediction, const Plan& plan) {
  std::map<std::string_view, std::size_t> by_name;
  std::vector<Cls> largest(plan.calls.size());  // By call: the work of its largest loop, once it has one.
  std::vector<bool> counted(plan.calls.size());
  for (std::size_t i = 0; i < prediction.loops.size(); ++i) {
    const LoopPrediction& loop = prediction.loops[i];
    const PlannedCall& call = plan.calls[loop.call];
    const auto [place, is_new] = by_name.try_emplace(call.name, prediction.kernels.size());
    if (is_new) prediction.kernels.emplace_back().name = call.name;
    KernelPrediction& kernel = prediction.kernels[place->second];
    kernel.loops.push_back(static_cast<int>(i));
    if (!counted[loop.call]) kernel.calls += call.count;
    counted[loop.call] = true;
    const Cls more = std::max(Cls{}, lines_of_work(loop) - largest[loop.call]);
    largest[loop.call] += more;
    kernel.work += more;
  }
  for (KernelPrediction& kernel : prediction.kernels) sum_kernel(kernel, prediction);
}

void add_total(Prediction& prediction, const Plan& plan) {
  if (!prediction.complete() || !std::ranges::all_of(prediction.loops, &LoopPrediction::sized)) return;
  Seconds total;
  for (const LoopPrediction& loop : prediction.loops) total += loop.seconds;
  prediction.seconds = total;
  if (total.value <= 0) return;
  if (plan.updates) prediction.updates_per_second = *plan.updates / total.value;
  std::vector<Cycles> by_team(prediction.kernels.front().scaling.size());
  for (KernelPrediction& kernel : prediction.kernels) {
    kernel.share = kernel.seconds / total;
    for (std::size_t i = 0; i < by_team.size(); ++i) by_team[i] += kernel.scaling[i].cycles * kernel.work;
  }
  for (const Cycles time : by_team)
    prediction.speed_ups.push_back(time.value > 0 ? by_team.front() / time : 1);
}

void add_conditions(Prediction& prediction, const Machine& machine, const Conditions& conditions) {
  auto& assumptions = prediction.assumptions;
  const bool any_sized = std::ranges::any_of(prediction.loops, &LoopPrediction::sized);
  if (any_sized && !conditions.cold) {
    assumptions.emplace_back("the caches hold what the call before left in them (--cold for a first call)");
  }
  const Team& team = conditions.team;
  if (machine.topology.domains() > 1 && team.first_touch == FirstTouch::parallel &&
      team.placement == Placement::compact) {
    assumptions.emplace_back(
        "threads are pinned, fill one NUMA domain after another (--placement) and use local pages "
        "(--first-touch)");
  }
  if (conditions.cache_model == CacheModel::simulate) {
    assumptions.emplace_back("traffic is simulated; for other numbers of cores it is analytic");
  }
  std::ranges::move(machine_assumptions(machine), std::back_inserter(assumptions));
}

std::vector<std::string> overlapping_terms(const Machine& machine) {
  std::vector<std::string> terms;
  for (std::size_t level = 0; level <= machine.caches.size(); ++level) {
    if (machine.overlaps(level)) terms.push_back(level == 0 ? "T_nOL" : machine.link_name(level - 1));
  }
  return terms;
}

void add_details(Prediction& prediction, const Plan& plan, const PlanTraffic& traffic, const Machine& machine,
                 const Conditions& conditions) {
  add_levels(prediction, traffic, machine);
  add_scaling(prediction, traffic, machine, conditions.team);
  add_reuses(prediction, traffic, machine, conditions.team);
  add_traffic_ranges(prediction, plan, machine, conditions);
  flag_near_breaks(prediction, traffic, machine, conditions.team);
  add_conditions(prediction, machine, conditions);
  prediction.overlapping = overlapping_terms(machine);
  for (LoopPrediction& loop : prediction.loops) {
    if (loop.runs()) loop.roofline = roofline(machine, loop.work, loop.traffic, conditions.team);
    if (loop.runs() && loop.clock < machine.clock) {
      loop.notes.push_back(
          fmt::format("its {}-bit vectors lower the clock to {}, and its cycles are of that clock",
                      8 * loop.work.vector_bytes, readable(loop.clock)));
    }
    loop.verdict = verdict_on(loop, prediction.cores);
  }
}

}  // namespace

bool Prediction::complete() const { return std::ranges::all_of(loops, &LoopPrediction::modelled); }

Prediction evaluate(const Plan& plan, const Machine& machine, const Conditions& conditions, Detail detail) {
  check_team(machine, conditions.team);
  Prediction prediction{.machine = machine.name,
                        .machine_description = machine.description,
                        .clock = machine.clock,
                        .cores = conditions.team.cores,
                        .socket_cores = machine.topology.cores_per_socket,
                        .sizes = plan.sizes,
                        .assumptions = plan.assumptions};
  for (std::size_t level = 0; level <= machine.caches.size(); ++level) {
    prediction.levels.push_back(machine.level_name(level));
  }
  const PlanTraffic traffic(plan, machine, conditions);
  prediction.loops.reserve(plan.loops.size());
  for (std::size_t i = 0; i < plan.loops.size(); ++i) {
    const PlannedLoop& loop = plan.loops[i];
    prediction.loops.push_back(
        predict_loop(loop, traffic.failure(loop), traffic.as_asked()[i], machine, conditions.team));
  }
  if (detail == Detail::full) add_details(prediction, plan, traffic, machine, conditions);
  add_kernels(prediction, plan);
  add_total(prediction, plan);
  if (detail == Detail::full) prediction.verdict = verdict_on(prediction);
  return prediction;
}

}  // namespace cyclecast
