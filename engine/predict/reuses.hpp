// Layer conditions: which caches hold each reuse, and the sizes at which they stop to.
#pragma once

#include "engine/predict/planner.hpp"
#include "engine/predict/prediction.hpp"

namespace cyclecast {

struct SizeLimit {
  std::string size;
  std::int64_t largest = 0;  // With the other sizes as they are.
};

struct CacheFit {
  std::string cache;
  bool holds = false;
  std::vector<SizeLimit> limits;
};

struct DataReuse {
  int depth = 0;  // Of the loop that carries it; -1: between nests or calls.
  int line = 0;   // Of that loop; 0 if it has none.
  Bytes needed;
  BytesPerIteration saved;
  std::vector<CacheFit> caches;
};

using Reuses = std::vector<std::vector<DataReuse>>;  // By loop.

// Without their limits.
[[nodiscard]] Reuses reuses_of(const Prediction& prediction, const PlanTraffic& traffic);

// The bytes that a reuse needs are a polynomial in each size, so a few plans at other values give the one at
// which a cache is full.
[[nodiscard]] Reuses with_size_limits(Reuses reuses, const Planner& planner, const PlanTraffic& traffic);

}  // namespace cyclecast
