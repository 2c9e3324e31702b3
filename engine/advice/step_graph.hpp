// Which statements of a sequence hand arrays to each other.
#pragma once

#include "engine/advice/sites.hpp"

namespace cyclecast {

struct Handover {
  int from = 0, to = 0;  // Steps: one that wrote the array and was not overwritten, and one that reads it.
  int array = 0;
  Bytes bytes;
  bool next_pass = false;
};

using StepUses = std::vector<std::vector<ArrayUse>>;  // By step and array. The sequence repeats without end.

[[nodiscard]] std::vector<Handover> handovers(const StepUses& uses);

}  // namespace cyclecast
