// Bytes that cross each link of a cache hierarchy.
#pragma once

#include <memory>
#include <vector>

#include "engine/cache/nest.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

struct CacheShape {
  Bytes capacity;
  int ways = 8;
  int sharers = 1;  // Members of the team that use one such cache.
  bool victim = false, write_allocate = true;

  bool operator==(const CacheShape&) const = default;
};

struct Hierarchy {
  Bytes line{64};
  std::vector<CacheShape> caches;  // From the core outwards. Link i lies behind cache i.
  int team = 1;                    // Cores that split the parallel loops.
};

enum class Start {
  warm,     // The steady state of running the program again and again.
  cold,     // Its first run.
  isolated  // Nothing survives from one nest to the next, nor between passes of a loop that moves no address.
};

// Totals for one run of the program by the whole team. What memory supplies passes every link.
struct LinkTraffic {
  Bytes loaded;        // In, for loads.
  Bytes allocated;     // In, for stores that miss.
  Bytes written_back;  // Out, dirty.
  Bytes evicted;       // Out, clean, into a victim cache.
  Bytes streamed;      // Out, by non-temporal stores.
  Bytes scattered;     // The part of in() at addresses that come from data: no prefetcher sees it coming.
  Bytes strided;       // The part of in() that skips lines from one iteration to the next.
  double streams = 0;  // Sequential streams that miss at the same time on one core.
  Bytes run;           // The mean length of such a stream before it jumps.

  [[nodiscard]] Bytes in() const { return loaded + allocated; }
  [[nodiscard]] Bytes out() const { return written_back + evicted + streamed; }
};

using Traffic = std::vector<LinkTraffic>;  // By link.

// A reuse that hits in a cache as long as `needed` fits one core's part of it.
struct LayerCondition {
  int account = 0;
  int depth = 0;  // Of the loop that carries the reuse; -1: between nests or runs.
  Bytes needed;
  Bytes saved;  // Traffic in, per run, that a hit avoids.
};

// One analysis of a program, which answers for any caches with that line size, any team and any start at a
// small part of its cost. Cheap to copy, and independent of the program once made.
//
// A touch of a line hits if the distinct lines since the touch before fit the cache: the layer condition of
// Stengel et al. (ICS 2015), for any affine program. In b[j][i] = a[j-1][i] + a[j][i] + a[j+1][i], two of the
// three loads come four rows after the touch before, so they hit while four rows fit. Ignores coherence,
// prefetching, and conflicts between different arrays.
class ReuseProfile {
 public:
  ReuseProfile(const Nests& program, Bytes line);

  // By account.
  [[nodiscard]] std::vector<Traffic> traffic(const Hierarchy& hierarchy, Start start) const;
  // The reuses that matter, by account and then by growing need.
  [[nodiscard]] std::vector<LayerCondition> layer_conditions(int team) const;

  struct Data;

 private:
  std::shared_ptr<const Data> data_;
};

// Both give the traffic by account. The analytic time does not grow with the sizes.
[[nodiscard]] std::vector<Traffic> analytic_traffic(const Nests& program, const Hierarchy& hierarchy,
                                                    Start start);
[[nodiscard]] std::vector<Traffic> simulated_traffic(const Nests& program, const Hierarchy& hierarchy,
                                                     Start start);

[[nodiscard]] std::vector<LayerCondition> layer_conditions(const Nests& program, Bytes line, int team);

}  // namespace cyclecast
