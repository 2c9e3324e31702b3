// A prediction's diagnostics as one list, in which each stands once however many loops share it.
#pragma once

#include <string>
#include <vector>

#include "engine/predict/prediction.hpp"

namespace cyclecast {

struct Finding {
  Diagnostic diagnostic;   // With the place where it first arose.
  std::vector<int> loops;  // Those that share it; empty if it is not a loop's.
};

// The loops' first, their unknowns included. Unknowns at different places stay apart, as each needs its own
// cure.
[[nodiscard]] std::vector<Finding> findings_of(const Prediction& prediction);

// The sentences of the findings with this role, each with the loops that it is about unless those are all.
[[nodiscard]] std::vector<Phrase> sentences_of(const Prediction& prediction, Role role);

// "jacobi, line 4"
[[nodiscard]] std::string loop_label(const LoopSite& site);

}  // namespace cyclecast
