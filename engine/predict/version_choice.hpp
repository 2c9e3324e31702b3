// Which of a loop's versions run in a call, and for how many trips.
#pragma once

#include <vector>

#include "engine/predict/bound_kernel.hpp"

namespace cyclecast {

struct VersionRun {
  const Version* version = nullptr;
  double trips = 0;  // In one call.

  [[nodiscard]] double iterations() const { return trips * version->step * version->copies; }
};

struct VersionChoice {
  // By part of the loop. The first of each does the most iterations.
  std::vector<std::vector<VersionRun>> parts;
  double entries = 0;          // Of the machine loops.
  bool overlap_found = false;  // The compiler's check for overlapping arrays fails.
};

[[nodiscard]] VersionChoice choose_versions(const BoundKernel& bound, int loop, const LoopMatch& match);

}  // namespace cyclecast
