// The terms of one core's time, on which the refinements act. Times are for all the iterations of the work.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include "engine/model/links.hpp"
#include "engine/model/work.hpp"

namespace cyclecast {

struct OneCore {
  const Machine& machine;
  const LoopWork& work;
  const Traffic& traffic;
  std::size_t links = 0;  // Those in use: the data lies in the level behind the last.
  Hertz clock;
  double evasion = 0;  // The share of write-allocates avoided.

  [[nodiscard]] bool reaches_memory() const { return links > 0 && ends_at_memory(machine, links - 1); }
  [[nodiscard]] Cycles latency_of(std::size_t level) const {
    return level < machine.caches.size() ? machine.caches[level].latency : machine.memory.latency * clock;
  }
  [[nodiscard]] Cycles streamed_line(std::size_t link) const {
    return one_core_time(machine, link, {.loaded = machine.line}, clock);
  }
  // How much longer these bytes take without a prefetcher: by Little's law, a line takes latency / in_flight.
  [[nodiscard]] Cycles miss_penalty(std::size_t link, Bytes bytes, double in_flight) const {
    return (bytes / machine.line) *
           std::max(Cycles{}, latency_of(link + 1) / in_flight - streamed_line(link));
  }
};

struct LinkTerms {
  std::size_t link = 0;
  LinkTraffic own;    // The traffic that ends in the level behind the link, rather than passing through it.
  Cycles transfer;    // The textbook's term.
  Cycles streaming;   // To fetch `own` if all of it is prefetched ...
  Cycles unfollowed;  // ... and in addition for sequential streams that are not ...
  Cycles misses;      // ... and for all other lines that are not.
  Cycles in_chains;   // What dependency chains wait for lines that cross the link.

  [[nodiscard]] Cycles fetch() const { return streaming + unfollowed + misses; }
  [[nodiscard]] Bytes scattered() const { return std::min(own.scattered, own.in()); }
  [[nodiscard]] Bytes strided() const { return std::min(own.strided, own.in() - scattered()); }
  [[nodiscard]] Bytes sequential() const { return own.in() - scattered() - strided(); }
};

struct Terms {
  Cycles arithmetic, accesses;  // T_OL and T_nOL.
  Cycles replays;               // Lengthens the accesses, but not the transfers that add to them.
  Cycles chains;                // Of dependent operations, without their waits.
  std::vector<LinkTerms> links;
  Cycles at_least;  // A further bound on the total.
  Cycles stalls;    // Added to the total, since nothing hides them.
};

// Each file of refinements/ defines one, and refinement_order.hpp lists them.
struct RefinementRule {
  std::string_view name;
  void (*apply)(const OneCore& core, Terms& terms);
  bool is_latency = false;  // As in Refinement.
};

}  // namespace cyclecast
