// Probes for what data decides: branches, trips and indices.
#pragma once

#include <map>

#include "validation/wrapping/sites.hpp"
#include "validation/wrapping/survey.hpp"

namespace llvm {
class Loop;
class LoopInfo;
}  // namespace llvm

namespace cyclecast::wrapping {

// The front end places a branch inside std::max at the user's call of it. So that each such call can have its
// own probe, this inlines it.
void inline_library_code(llvm::Function& function, const Survey& survey);

void probe_branches(llvm::Function& function, const llvm::LoopInfo& loops, const Survey& survey,
                    Sites& sites);
void probe_indices(llvm::Function& function, const Survey& survey, Sites& sites);

// Loops that report their trips.
class CountedLoops {
 public:
  explicit CountedLoops(Sites& sites) : sites_(sites) {}

  int site_of(const llvm::Loop& loop);
  // A team shares the trips of this one, which stands for the source's loop at `position`.
  void add_shared(const llvm::Loop& loop, const Position& position);
  // Adds blocks, which outdates the loops.
  void add_probes();

 private:
  Sites& sites_;
  std::vector<std::pair<const llvm::Loop*, int>> loops_;
};

}  // namespace cyclecast::wrapping
