// The cache models: from nests to the traffic on each link.
#pragma once

#include <memory>
#include <vector>

#include "engine/cache/hierarchy.hpp"
#include "engine/cache/nest.hpp"

namespace cyclecast {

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

}  // namespace cyclecast
