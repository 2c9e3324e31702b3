#include "engine/model/scaling.hpp"

#include <algorithm>
#include <cmath>

#include "engine/model/handout.hpp"
#include "engine/model/links.hpp"
#include "engine/model/sharing.hpp"

namespace cyclecast {
namespace {

// A link this busy sets the pace, whatever bounds one core alone. A judgement; it moves no time.
constexpr double saturated_utilisation = 0.9;

Seconds cost_for(const TeamCost& cost, int cores, int all_cores) {
  if (cores == 1) return cost.one_core;
  if (all_cores <= 2 || cost.all_cores.value == 0) return cost.two_cores;
  return cost.two_cores +
         (cost.all_cores - cost.two_cores) * ((std::log2(cores) - 1) / (std::log2(all_cores) - 1));
}

struct WorkingTime {
  TeamCyclesPerCl total;  // Without synchronisation.
  double utilisation = 0;
  Bottleneck bottleneck;
};

WorkingTime working_time(const Machine& machine, const LoopWork& work, const Traffic& traffic,
                         const Team& team, TeamClock clock, double evasion) {
  const Pace one = member_pace(machine, work, traffic, clock, evasion);
  WorkingTime time{.total = one.total * imbalance(work, team.threads()) / team.threads(),
                   .bottleneck = one.bottleneck};
  if (work.iterations.value <= 0 || one.total.plain.value <= 0) return time;
  const Cls lines = work.iterations / work.per_cl;
  for (std::size_t link = 0; link < std::min(traffic.size(), machine.caches.size()); ++link) {
    const LinkTraffic moved = without_allocates(
        traffic[link], ends_at_memory(machine, link) ? evasion * work.whole_line_stores : 0);
    const Contention shared =
        contention(machine, team, link, moved, clock, one.total * lines, one.data / one.total);
    if (team.cores > 1) time.total = std::max(time.total, shared.core_time / lines / team.threads());
    if (shared.utilisation <= time.utilisation) continue;
    time.utilisation = shared.utilisation;
    if (team.cores > 1 && shared.utilisation >= saturated_utilisation)
      time.bottleneck = Bottleneck::on_link(machine, link);
  }
  return time;
}

// They fill each other's waits for chains and mispredictions, but share the ports and issue.
LoopWork shared_by_siblings(LoopWork work, int siblings) {
  const CyclesPerIteration alone = work.overlapping + work.start_up;

  const double share = std::clamp(work.busiest / alone, 1.0 / siblings, 1.0);
  work.overlapping *= share;
  work.start_up *= share;
  work.siblings = siblings;
  return work;
}

// Of all the forks, barriers, reductions and chunks of the work.
Seconds synchronisation_time(const Machine& machine, const LoopWork& work, int cores, Seconds busy) {
  const int members = work.most_threads > 0 ? std::min(cores, work.most_threads) : cores;
  if (work.serial_build && members == 1) return {};
  const auto cost = [&](const TeamCost& each) { return cost_for(each, members, machine.topology.cores()); };
  // Results are combined along a tree, as a barrier gathers its members.
  const TeamCost& reduction = machine.reduction == TeamCost{} ? machine.barrier : machine.reduction;
  return work.forks * cost(machine.fork) + work.barriers * cost(machine.barrier) +
         work.reductions * cost(reduction) +
         handout_time(work, members, busy, cost(machine.chunk), machine.chunk.one_core);
}

}  // namespace

Hierarchy hierarchy_of(const Machine& machine, const Team& team) {
  Hierarchy hierarchy{.line = machine.line, .team = team.threads() * team.smt};
  for (const Cache& cache : machine.caches) {
    const int users = busiest_group(machine, team, cache.shared_by);
    const int of_one_rank = std::min(users, team.threads());
    hierarchy.caches.push_back({.capacity = cache.size * cache.usable * (1.0 * of_one_rank / users),
                                .ways = cache.ways,
                                .sharers = of_one_rank * team.smt,
                                .victim = cache.victim,
                                .write_allocate = cache.write_allocate,
                                .hashed = cache.shared_by > 1});
  }
  return hierarchy;
}

Traffic really_moved(const Machine& machine, Traffic traffic, double evasion) {
  if (traffic.size() == machine.caches.size()) traffic.back() = without_allocates(traffic.back(), evasion);
  return traffic;
}

TeamTime team_time(const Machine& machine, const LoopWork& work, const Traffic& traffic, const Team& team) {
  if (team.smt > 1 && work.parallel && work.siblings == 1 && work.busiest.value > 0 &&
      work.overlapping.value > 0)
    return team_time(machine, shared_by_siblings(work, team.smt), traffic, team);
  const Team working = working_team(work, team);
  const double share = clock_share(machine, work, traffic, traffic.size());
  const LoopClock alone{machine.clock * share};
  const TeamClock together{team_clock(machine, working) * share};
  WorkingTime time = working_time(machine, work, traffic, working, together, machine.memory.evasion_one_core);
  const double evasion = team_evasion(machine, working, time.utilisation);
  if (evasion != machine.memory.evasion_one_core)
    time = working_time(machine, work, traffic, working, together, evasion);
  const LoopCyclesPerCl busy = recounted(time.total, together, alone);
  const Cls lines = work.iterations / work.per_cl;
  const Seconds overhead =
      synchronisation_time(machine, work, team.threads() * team.smt, busy.plain * lines / alone.plain);
  const LoopCyclesPerCl waiting = lines.value > 0 ? alone * overhead / lines : LoopCyclesPerCl{};
  if (waiting > busy)
    time.bottleneck = {.kind = Bottleneck::Kind::synchronisation, .name = "synchronisation"};
  if (waiting.plain.value > 0) time.utilisation *= busy / (busy + waiting);
  return {alone.plain,      (busy + waiting).plain,     waiting.plain,
          time.utilisation, std::move(time.bottleneck), evasion * work.whole_line_stores};
}

}  // namespace cyclecast
