// Caches, and the bytes that cross the links behind them.
#pragma once

#include <vector>

#include "engine/support/units.hpp"

namespace cyclecast {

// Addresses this far apart share a set of L1, which is indexed within a small page.
constexpr Bytes set_period{4096};

struct CacheShape {
  Bytes capacity;
  int ways = 8;
  int sharers = 1;  // Members of the team that use one such cache.
  bool victim = false, write_allocate = true;
  bool hashed = false;  // It spreads addresses over its slices, so no stride crowds its sets.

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
  Bytes leaping;       // The part of those whose stride is too wide for a prefetcher.
  Bytes crowded;       // The strided bytes over the number of L1 sets that their stride reaches.
  double streams = 0;  // Sequential streams that miss at the same time on one core.
  Bytes run;           // The rest of in(), for each time that such a stream starts afresh.

  [[nodiscard]] Bytes in() const { return loaded + allocated; }
  [[nodiscard]] Bytes out() const { return written_back + evicted + streamed; }
};

using Traffic = std::vector<LinkTraffic>;  // By link.

}  // namespace cyclecast
