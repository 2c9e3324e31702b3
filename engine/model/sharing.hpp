// How a team's cores share links. Private to the model.
#pragma once

#include "engine/cache/traffic.hpp"
#include "engine/machine/machine.hpp"
#include "engine/model/clocks.hpp"
#include "engine/model/work.hpp"

namespace cyclecast {

// The team's members in the fullest of the machine's groups of `group_size` cores.
[[nodiscard]] int busiest_group(const Machine& machine, const Team& team, int group_size);

// Falls in a straight line from one busy core to a busy socket.
[[nodiscard]] Hertz team_clock(const Machine& machine, const Team& team);

// The members that have work: one for a serial loop, and no more than the loop has trips.
[[nodiscard]] Team working_team(const LoopWork& work, Team team);

struct Contention {
  TeamCycles core_time;  // What one member would need for all the work, slowed by the others.
  double utilisation = 0;
};

// `alone` is one core's time for all the work behind `traffic`, of which it waits for data the share
// `waiting`.
[[nodiscard]] Contention contention(const Machine& machine, const Team& team, std::size_t link,
                                    const LinkTraffic& traffic, TeamClock clock, TeamCycles alone,
                                    double waiting);

// The share of write-allocates avoided: that of one core, rising as the cores of a busy domain add up.
[[nodiscard]] double team_evasion(const Machine& machine, const Team& team, double utilisation);

}  // namespace cyclecast
