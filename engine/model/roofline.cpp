#include "engine/model/roofline.hpp"

#include <algorithm>

#include "engine/model/links.hpp"
#include "engine/model/sharing.hpp"

namespace cyclecast {
namespace {

// The time in which the team moves this over the link, if it does nothing else.
Seconds streaming_time(const Machine& machine, const Team& team, std::size_t link,
                       const LinkTraffic& traffic) {
  const TeamClock clock{team_clock(machine, team)};
  const TeamCycles alone{std::max(link_time(machine, link, traffic, clock.plain),
                                  one_core_time(machine, link, traffic, clock.plain))};
  return contention(machine, team, link, traffic, clock, alone, 1).core_time / team.cores / clock;
}

BytesPerSecond link_bandwidth(const Machine& machine, const Team& team, std::size_t link,
                              LinkTraffic traffic) {
  if ((traffic.in() + traffic.out()).value <= 0) traffic.loaded = machine.line;
  traffic.streams = 0;  // A bound leaves out what many streams lose.
  return (traffic.in() + traffic.out()) / streaming_time(machine, team, link, traffic);
}

BytesPerSecond register_bandwidth(const Machine& machine, const Team& team, Bytes loads, Bytes stores) {
  if ((loads + stores).value <= 0) loads = machine.line;
  return (loads + stores) / cache_link_time(machine.caches.front(), loads, stores) *
         team_clock(machine, team) * team.cores;
}

LevelRoof level_roof(std::string level, const LoopWork& work, Bytes bytes, BytesPerSecond bandwidth) {
  LevelRoof roof{.level = std::move(level), .bandwidth = bandwidth};
  if (bytes.value <= 0 || work.iterations.value <= 0) return roof;
  roof.intensity = work.flops * work.iterations / bytes;
  roof.limit = work.iterations / (bytes / bandwidth);
  return roof;
}

Peak peak_for(const Machine& machine, int element_bytes) {
  if (element_bytes > 4) return machine.peak_double;
  if (machine.peak_single.scalar.value > 0) return machine.peak_single;
  const Peak& wide = machine.peak_double;
  return {wide.chain, wide.scalar, 2 * wide.simd, 2 * wide.fma, 2 * wide.fma_and_add};
}

}  // namespace

Ceilings ceilings(const Machine& machine, const Team& team, int element_bytes) {
  Ceilings result;
  const Peak peak = peak_for(machine, element_bytes);
  const double widest = machine.clock_share(machine.target.vector_bits);
  for (const auto& [name, rate] :
       {std::pair{"scalar, dependent", peak.chain}, std::pair{"scalar", peak.scalar},
        std::pair{"SIMD", peak.simd * widest}, std::pair{"FMA", peak.fma * widest},
        std::pair{"FMA and add", peak.fma_and_add * widest}}) {
    if (rate.value > 0) result.compute.push_back({name, rate * team_clock(machine, team) * team.cores});
  }

  const Bytes line = machine.line;
  result.bandwidth.push_back(
      {machine.level_name(0), register_bandwidth(machine, team, 2 * line, line) * widest});
  const LinkTraffic copy{.loaded = 2 * line, .written_back = line}, read{.loaded = line};
  const std::size_t memory = machine.caches.size() - 1;
  for (std::size_t link = 0; link < memory; ++link) {
    result.bandwidth.push_back(
        {machine.level_name(link + 1),
         std::max(link_bandwidth(machine, team, link, copy), link_bandwidth(machine, team, link, read))});
  }
  const auto add_memory = [&](const char* name, const Team& cores, const LinkTraffic& mix) {
    result.bandwidth.push_back({name, link_bandwidth(machine, cores, memory, mix)});
  };
  const Team all{.cores = machine.topology.cores()};
  add_memory("MEM", team, copy);
  add_memory("MEM, read only", team, read);
  add_memory("MEM, write only", team, {.streamed = line});
  if (team.cores > 1) add_memory("MEM, one core", {}, copy);
  if (team.cores < all.cores) add_memory("MEM, all cores", all, copy);
  if (machine.topology.domains() > 1) {
    add_memory("MEM, all cores, unbalanced NUMA", {.cores = all.cores, .first_touch = FirstTouch::serial},
               copy);
  }
  return result;
}

Roofline roofline(const Machine& machine, const LoopWork& work, const Traffic& traffic, const Team& team) {
  const Team working = working_team(work, team);
  Roofline result;
  const Bytes loads = work.core_loads * work.iterations, stores = work.core_stores * work.iterations;
  result.levels.push_back(level_roof(machine.level_name(0), work, loads + stores,
                                     register_bandwidth(machine, working, loads, stores)));
  for (std::size_t link = 0; link < traffic.size(); ++link) {
    const LinkTraffic moved = without_allocates(
        traffic[link],
        ends_at_memory(machine, link) ? team_evasion(machine, working, 1) * work.whole_line_stores : 0);
    result.levels.push_back(level_roof(machine.level_name(link + 1), work, moved.in() + moved.out(),
                                       link_bandwidth(machine, working, link, moved)));
  }

  std::optional<IterationsPerSecond> lowest;
  if (const CyclesPerIteration in_core = std::max(work.overlapping, work.non_overlapping);
      in_core.value > 0) {
    lowest = team_clock(machine, working) * clock_share(machine, work, traffic, traffic.size()) / in_core *
             working.cores;
    result.in_core = *lowest * work.flops;
  }
  for (const LevelRoof& roof : result.levels) {
    if (!roof.limit || (lowest && *lowest <= *roof.limit)) continue;
    lowest = roof.limit;
    result.core_bound = false;
    result.bound = roof.level;
  }
  result.limit = lowest.value_or(IterationsPerSecond{});
  result.flops = result.limit * work.flops;
  return result;
}

}  // namespace cyclecast
