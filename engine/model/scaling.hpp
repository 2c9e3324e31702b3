// Scaling over cores. They share the work equally, so the team is as slow as its busiest NUMA domain or
// cache. For n cores on a link that alone would need T_link, the utilisation is (Hofmann et al., arXiv
// 1907.00048)
//
//   u(n) = min(1, n * T_link / (T_ECM + (n - 1) * u(n - 1) * p0))     and the time is T_link / u(n).
//
// p0 is the machine's `knee` times T_link, scaled by the share of T_ECM in which a core waits for data.
// Threads of one core overlap each other's waits, and split its caches. Ignores false sharing.
#pragma once

#include "engine/model/ecm.hpp"

namespace cyclecast {

// The caches as this team's members share them.
[[nodiscard]] Hierarchy hierarchy_of(const Machine& machine, const Team& team);

struct TeamTime {
  Hertz clock;                  // Of one core that runs this loop alone.
  CyclesPerCl total;            // Wall time, in cycles of that clock.
  CyclesPerCl synchronisation;  // The part of it in forks, barriers, reductions and taking chunks.
  double utilisation = 0;       // Of the busiest shared link, 0 to 1.
  Bottleneck bottleneck;
  double evasion = 0;  // The share of this loop's write-allocates from memory that is avoided.
};

// `traffic` is that on hierarchy_of(machine, team). For one core the total is the ECM's, plus any forks.
[[nodiscard]] TeamTime team_time(const Machine& machine, const LoopWork& work, const Traffic& traffic,
                                 const Team& team);

[[nodiscard]] Traffic really_moved(const Machine& machine, Traffic traffic, double evasion);

}  // namespace cyclecast
