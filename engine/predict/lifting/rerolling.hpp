// Undoes vectorising and unrolling, by the symmetry of a trip's addresses.
//
// A trip that loads a[0..3] and a[2..5], stores b[0..3] and moves on by 4 is four iterations that load a[0]
// and a[2], store b[0] and move on by 1: each set of elements is made of copies that lie a quarter of a step
// apart.
#pragma once

#include <vector>

#include "engine/predict/lifting/trend.hpp"

namespace cyclecast {

// Elements that move together.
struct ElementGroup {
  int array = 0, bytes = 0;
  bool stores = false, non_temporal = false;
  Counters strides{};
  double share = 1;
  int record_bytes = 0;  // An iteration moves on by whole records, if they are known.
  int order = 0;
  std::vector<std::int64_t> offsets;  // With repeats.
};

// Divides the loop at `depth` into as many iterations a trip as the groups allow, and returns those.
int reroll(std::vector<ElementGroup>& groups, int depth, bool is_innermost);

}  // namespace cyclecast
