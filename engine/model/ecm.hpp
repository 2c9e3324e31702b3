// The Execution-Cache-Memory model of one core (Hager et al.; for overlap, Hofmann et al., arXiv 1907.00048):
//
//   T = max(T_OL, each overlapping term, the sum of the terms that do not overlap)
//
// The terms are T_nOL and each link's bytes over its bandwidth; the machine file says which overlap. The 2D
// Jacobi on Sandy Bridge moves 5, 3 and 3 lines: {9.5 || 8 | 10 | 6 | 12.7} = 36.7 cy/CL.
//
// Refinements follow, one at a time, each reported as what it adds to the total. Most act on a second bound,
// the time that one core needs to fetch its lines from the levels where they lie: it has only so many misses
// in flight (Little's law), and fewer when no prefetcher helps.
//
// Ignores TLB misses, 4 KiB aliasing and lines that other cores hold.
#pragma once

#include <string>
#include <vector>

#include "engine/cache/traffic.hpp"
#include "engine/machine/machine.hpp"
#include "engine/model/work.hpp"

namespace cyclecast {

struct Refinement {
  std::string name;    // "line-crossing loads"
  CyclesPerCl cycles;  // What it adds to the total; below zero if it saves.
  bool is_latency = false;  // It is a wait for misses that no prefetcher sees coming.
};

// What sets a loop's pace.
struct Bottleneck {
  enum class Kind { arithmetic, loads_and_stores, link, synchronisation };
  Kind kind = Kind::arithmetic;
  std::size_t link = 0;       // For that kind.
  std::string name = "core";  // For people: "core", "L1", "L3-MEM" or "synchronisation".
};

struct Ecm {
  CyclesPerCl overlapping, non_overlapping;
  std::vector<CyclesPerCl> transfers;  // By link.
  CyclesPerCl textbook;                // From the terms above alone.
  std::vector<Refinement> refinements;
  CyclesPerCl total;
  CyclesPerCl data;        // The part of the total that moving data would take without the arithmetic.
  Bottleneck bottleneck;
};

// One core, in cycles of the loop's own clock. Links from `links` on are left out, which puts the data in
// that level.
[[nodiscard]] Ecm ecm(const Machine& machine, const LoopWork& work, const Traffic& traffic,
                      std::size_t links);

// What a team changes for each of its cores.
struct CoreConditions {
  Hertz clock;
  double evasion = 0;  // The share of write-allocates avoided.
};

// In cycles of the conditions' clock.
[[nodiscard]] Ecm ecm(const Machine& machine, const LoopWork& work, const Traffic& traffic, std::size_t links,
                      const CoreConditions& conditions);

}  // namespace cyclecast
