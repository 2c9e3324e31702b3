// The inner loops of a nest, set apart from the other loops in it so that they can be reordered.
#pragma once

#include <optional>

#include "engine/advice/sites.hpp"
#include "engine/advice/subject.hpp"

namespace cyclecast {

class Band {
 public:
  // The innermost `levels` loops round a loop of the plan. Empty if it has fewer, if their bounds depend on
  // each other, or if the compiler has already reordered them.
  [[nodiscard]] static std::optional<Band> round(const AdviceSubject& subject, int loop, int levels);

  // Puts `replacement` in its place in a copy of the subject's plan, after what else its loops held. Places
  // shift, so of several bands the later ones must come first.
  void replace(Plan& plan, Loop replacement) const;

  int loop = 0;                   // In the plan.
  int depth = 0;                  // Of its outermost loop.
  std::vector<const Loop*> nest;  // All loops down to the innermost, by depth.
  std::vector<Site> sites;        // Its own.
  Loop alone;                     // Its outermost loop, with only those.
  std::optional<int> forbidding;  // An array whose dependences forbid another order.

 private:
  std::vector<std::size_t> place_;  // By depth: the index in the body that holds it.
};

// One for each loop of the spot, the last first; empty unless all have one.
[[nodiscard]] std::vector<Band> bands_round(const AdviceSubject& subject, const Spot& spot, int levels);

constexpr int max_band_levels = 3;

}  // namespace cyclecast
