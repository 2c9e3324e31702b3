// Which of a kernel's loops an offload directive covers, and how often it is met.
#pragma once

#include <set>
#include "engine/predict/bound_kernel.hpp"

namespace cyclecast {

// A directive as one chain of calls reaches it.
struct OffloadRegion {
  const OffloadDirective* directive = nullptr;
  const DirectiveVisit* visit = nullptr;  // If it names arrays.
  std::set<int> loops;                    // All within it.
  double entries = 0;
};

// The regions that hold loops, each before those within it.
[[nodiscard]] std::vector<OffloadRegion> regions_of(const BoundKernel& bound);

// Of a directive that covers nothing, such as an update: how often the code round it runs, and whether a
// condition stands between that code and it.
struct Passes {
  double times = 0;
  bool is_conditional = false;
  std::optional<double> assumed_share;  // Of the way there, if sizes do not settle it.
};
[[nodiscard]] Passes passes_of(const DirectiveVisit& visit, const BoundKernel& bound);

// The directive stands right before the loop.
[[nodiscard]] bool precedes(const OffloadDirective& directive, const SourceLoop& loop);

}  // namespace cyclecast
