// The loop nests that a binary runs with given sizes, as if a source had stated them.
#pragma once

#include "engine/predict/lifting/sightings.hpp"

namespace cyclecast {

struct LiftedNests {
  NestedLoops nests;        // In numbers, without sizes.
  std::vector<int> listed;  // By loop: its row among the function's.
};

[[nodiscard]] LiftedNests lifted(const BinaryFunction& function, const MachineCode& code, Sightings& seen,
                                 const DataOptions& data);

}  // namespace cyclecast
