// The inner loops of a nest, set apart from the other loops in it so that they can be reordered.
#pragma once

#include "engine/advice/subject.hpp"

namespace cyclecast {

constexpr int max_band_levels = 3;  // As many as a grid has dimensions.

struct Band {
  int loop = 0;                           // In the plan.
  int depth = 0;                          // Of its outermost loop.
  std::vector<const Loop*> nest;          // All loops down to the innermost, by depth.
  std::vector<Site> sites;                // Its own.
  Loop alone;                             // Its outermost loop, with only those.
  std::optional<std::string> forbidding;  // Why another order may be wrong.
};

// The innermost `levels` loops round each loop of the spot, the last first. A loop has none if it has
// fewer, if their bounds depend on each other, or if the compiler has already reordered them.
[[nodiscard]] std::vector<Band> bands_round(const AdviceSubject& subject, const Spot& spot, int levels);

// Puts `replacement` in a copy of the subject's plan, after what else the band's loops held. Places shift, so
// of several bands the later ones must come first.
void replace_band(const AdviceSubject& subject, const Band& band, Loop replacement, Plan& copy);

// The first that must not be reordered, or else the first.
[[nodiscard]] const Band& deciding_band(std::span<const Band> bands);
// Why the band must not be reordered, or else the effect and what the user must see to.
[[nodiscard]] std::string reason_for(const AdviceSubject& subject, const Band& band,
                                     const std::string& effect);

}  // namespace cyclecast
