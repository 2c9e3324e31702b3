// The classic, hierarchical and cache-aware roofline models (Williams et al.; Ilic et al.):
//
//   rate = min(the loop's in-core rate, for each level: its bandwidth over the bytes that it supplies)
//
// with the bandwidth that the team asked for reaches. An upper bound: it takes everything to overlap.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/model/ecm.hpp"

namespace cyclecast {

struct ComputeCeiling {
  std::string name;  // "scalar", "SIMD", "FMA"
  FlopsPerSecond rate;
};

struct BandwidthCeiling {
  std::string name;  // "L1", "MEM", "MEM, read only"
  BytesPerSecond rate;
};

struct Ceilings {
  std::vector<ComputeCeiling> compute;
  std::vector<BandwidthCeiling> bandwidth;
};

struct LevelRoof {
  std::string level;                      // The one that supplies the bytes: "L1" to "MEM".
  std::optional<FlopsPerByte> intensity;  // Empty without traffic.
  BytesPerSecond bandwidth;               // For this loop's mix of reads and writes.
  std::optional<IterationsPerSecond> limit;
};

struct Roofline {
  std::vector<LevelRoof> levels;  // The first has the cache-aware intensity, the last the classic one.
  FlopsPerSecond in_core;         // This loop's own compute ceiling.
  IterationsPerSecond limit;      // The lowest roof ...
  FlopsPerSecond flops;
  bool core_bound = true;      // ... which is the core's, or else a level's.
  std::string bound = "core";  // For people: "core" or that level.
};

[[nodiscard]] Ceilings ceilings(const Machine& machine, const Team& team, int element_bytes);
[[nodiscard]] Roofline roofline(const Machine& machine, const LoopWork& work, const Traffic& traffic,
                                const Team& team);

}  // namespace cyclecast
