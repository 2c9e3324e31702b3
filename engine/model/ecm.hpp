// The Execution-Cache-Memory model of one core (Hager et al.; for overlap, Hofmann et al., arXiv 1907.00048):
//
//   T = max(T_OL, each overlapping term, the sum of the terms that do not overlap)
//
// The terms are T_nOL and each link's bytes over its bandwidth; the machine file says which overlap. The 2D
// Jacobi on Sandy Bridge moves 5, 3 and 3 lines: {9.5 || 8 | 10 | 6 | 12.7} = 36.7 cy/CL.
//
// The refinements of refinement_order.hpp follow, one at a time, each reported as what it adds to the total.
//
// Ignores TLB misses, 4 KiB aliasing and lines that other cores hold.
#pragma once

#include <string>
#include <vector>

#include "engine/cache/traffic.hpp"
#include "engine/machine/machine.hpp"
#include "engine/model/clocks.hpp"
#include "engine/model/work.hpp"

namespace cyclecast {

struct Refinement {
  std::string name;         // "line-crossing loads"
  CyclesPerCl cycles;       // What it adds to the total; below zero if it saves.
  bool is_latency = false;  // It is a wait for misses that no prefetcher sees coming.
};

[[nodiscard]] const std::vector<std::string_view>& refinement_names();  // In their order.

// What sets a loop's pace.
struct Bottleneck {
  enum class Kind { arithmetic, loads_and_stores, link, synchronisation };
  Kind kind = Kind::arithmetic;
  std::size_t link = 0;       // For that kind.
  std::string name = "core";  // For people: "core", "L1", "L3-MEM" or "synchronisation".

  [[nodiscard]] static Bottleneck on_link(const Machine& machine, std::size_t link) {
    return {Kind::link, link, machine.link_name(link)};
  }
};

struct Ecm {
  CyclesPerCl overlapping, non_overlapping;
  std::vector<CyclesPerCl> transfers;  // By link.
  CyclesPerCl textbook;                // From the terms above alone.
  std::vector<Refinement> refinements;
  CyclesPerCl total;
  CyclesPerCl data;  // The part of the total that moving data would take without the arithmetic.
  Bottleneck bottleneck;
};

// One core, in cycles of the loop's own clock. Links from `links` on are left out, which puts the data in
// that level.
[[nodiscard]] Ecm ecm(const Machine& machine, const LoopWork& work, const Traffic& traffic,
                      std::size_t links);

// The share of its clock that a core keeps in this loop: some lower it while they work on wide vectors.
[[nodiscard]] double clock_share(const Machine& machine, const LoopWork& work, const Traffic& traffic,
                                 std::size_t links);

template <WhoseClock Whose>
struct Pace {
  Clocked<Whose, CyclesPerCl> total, data;  // As in Ecm.
  Bottleneck bottleneck;
};

// One member of a team, if it had the links to itself and avoided the share `evasion` of write-allocates.
[[nodiscard]] Pace<WhoseClock::team> member_pace(const Machine& machine, const LoopWork& work,
                                                 const Traffic& traffic, TeamClock clock, double evasion);

}  // namespace cyclecast
