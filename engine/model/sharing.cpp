#include "engine/model/sharing.hpp"

#include <algorithm>
#include <cmath>

#include "engine/model/links.hpp"

namespace cyclecast {
namespace {

int divided_up(int dividend, int divisor) { return (dividend + divisor - 1) / divisor; }

// How full the team's fullest group is: 0 with one member in it, 1 with all of its cores busy.
double fullness(const Machine& machine, const Team& team, int group_size) {
  return group_size == 1 ? 0 : (busiest_group(machine, team, group_size) - 1.0) / (group_size - 1);
}

// The soft knee of scaling.hpp.
Contention share_link(TeamCycles link, int cores, TeamCycles alone, double knee) {
  if (link.plain.value <= 0) return {alone};
  double utilisation = 0;
  for (int n = 1; n <= cores && utilisation < 1; ++n) {
    utilisation = std::min(1.0, link * n / (alone + link * ((n - 1) * utilisation * knee)));
  }
  return {std::max(alone, link * cores / utilisation), utilisation};
}

// The bandwidths of a machine file are those of up to four streams. With very many, every access opens a
// page; that this is so from 64 on is a judgement.
double page_conflicts(const Machine& machine, const LinkTraffic& traffic) {
  constexpr double measured_streams = 4, most_streams = 64;
  const double streams = std::clamp(traffic.streams, measured_streams, most_streams);
  return 1 + machine.refinements.stream_loss * (streams - measured_streams);
}

// Any pages that one thread touched first lie in its domain.
Contention share_one_domain(const Machine& machine, const Team& team, TeamCycles local, TeamCycles alone,
                            double knee) {
  const Memory& memory = machine.memory;
  const auto at_rate = [&](BytesPerSecond rate) { return local * (memory.bandwidth.load / rate); };
  const int near = busiest_group(machine, team, machine.topology.cores_per_domain());
  if (near == team.cores) return share_link(local, team.cores, alone, knee);
  Contention shared =
      share_link(memory.unbalanced.value > 0 ? at_rate(memory.unbalanced) : local, team.cores, alone, knee);
  if (memory.remote.value > 0) {
    shared.core_time = std::max(shared.core_time, at_rate(memory.remote) * std::min(near, team.cores - near));
  }
  return shared;
}

}  // namespace

int busiest_group(const Machine& machine, const Team& team, int group_size) {
  const Topology& topology = machine.topology;
  const int groups = group_size == topology.cores_per_domain() ? topology.domains()
                     : group_size <= topology.cores_per_socket
                         ? topology.sockets * divided_up(topology.cores_per_socket, group_size)
                         : divided_up(topology.cores(), group_size);
  return std::min(group_size,
                  team.placement == Placement::compact ? team.cores : divided_up(team.cores, groups));
}

Hertz team_clock(const Machine& machine, const Team& team) {
  if (machine.all_core_clock.value == 0) return machine.clock;
  const double busy = fullness(machine, team, machine.topology.cores_per_socket);
  return machine.clock + busy * (machine.all_core_clock - machine.clock);
}

Team working_team(const LoopWork& work, Team team) {
  int threads = work.parallel ? team.threads() : 1;
  if (work.most_threads > 0) threads = std::min(threads, work.most_threads);
  const double chunks = work.parallel_trips / std::max(1.0, work.handout.chunk);
  if (chunks > 0 && chunks < threads) threads = static_cast<int>(std::ceil(chunks));
  team.ranks = std::min(team.ranks, team.cores);
  // The idle threads of each rank lie between those that work.
  if (team.ranks > 1 && threads < team.threads()) team.placement = Placement::spread;
  team.cores = team.ranks * threads;
  return team;
}

Contention contention(const Machine& machine, const Team& team, std::size_t link, const LinkTraffic& traffic,
                      TeamClock clock, TeamCycles alone, double waiting) {
  const double knee = machine.memory.knee * waiting;
  if (!ends_at_memory(machine, link)) {
    const Cache& cache = machine.caches[link + 1];
    if (cache.shared_bandwidth.value == 0) return {alone};
    return share_link({(traffic.in() + traffic.out()) / cache.shared_bandwidth},
                      busiest_group(machine, team, cache.shared_by), alone, knee);
  }
  const TeamCycles local =
      clock * saturated_time(machine.memory.bandwidth, traffic) * page_conflicts(machine, traffic);
  const Contention domain =
      team.first_touch == FirstTouch::serial && team.ranks < machine.topology.domains()
          ? share_one_domain(machine, team, local, alone, knee)
          : share_link(local, busiest_group(machine, team, machine.topology.cores_per_domain()), alone, knee);
  const int group_cores = busiest_group(machine, team, machine.caches.back().shared_by);
  if (group_cores == 1) return domain;
  const Contention group =
      share_link(clock * saturated_time(machine.memory.cache_group, traffic), group_cores, alone, knee);
  return {std::max(domain.core_time, group.core_time), std::max(domain.utilisation, group.utilisation)};
}

double team_evasion(const Machine& machine, const Team& team, double utilisation) {
  const double busy = fullness(machine, team, machine.topology.cores_per_domain());
  return std::lerp(machine.memory.evasion_one_core, machine.memory.evasion_saturated,
                   busy * busy * utilisation);
}

}  // namespace cyclecast
