// Pairs of the caller's pointers between which a loop runs, as in `for (p = first; p != last; ++p)`.
#pragma once

#include "engine/frontend/source/places.hpp"

namespace llvm {
class LoopInfo;
class ScalarEvolution;
}  // namespace llvm

namespace cyclecast {

struct PointerRange {
  Place first;
  std::int64_t element_bytes = 1;
};

// By the place of the end.
using PointerRanges = std::map<Place, PointerRange>;

[[nodiscard]] PointerRanges pointer_ranges(const llvm::LoopInfo& loops, llvm::ScalarEvolution& evolution,
                                           const Places& places);

}  // namespace cyclecast
