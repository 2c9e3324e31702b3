// The accesses of one iteration of a machine loop.
#pragma once

#include "engine/predict/lifting/rerolling.hpp"
#include "engine/predict/lifting/sightings.hpp"

namespace cyclecast {

struct LoopBody {
  int iterations = 1;  // In a trip.
  std::vector<ElementGroup> groups;
  // Addresses that data decides, each with its share of the iterations.
  std::vector<std::pair<SourceAccess, double>> indexed;
  Diagnostics diagnostics;
};

struct BodySetting {
  const BinaryFunction& function;
  const MachineCode& code;
  int loop = 0;
  double trips = 0;  // Those that do its work.
  bool is_innermost = true;
};

// Adds arrays for the streams that lead to none that is known, and the elements that nothing declares.
[[nodiscard]] LoopBody body_of(Sightings& seen, std::span<const SeenAccess* const> accesses,
                               const BodySetting& setting);

}  // namespace cyclecast
