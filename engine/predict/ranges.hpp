// The range of each time, which is meant to hold the real time nine times in ten. It combines the model's
// error for loops of that kind, how the machine's figures were obtained, and what the data could do.
#pragma once

#include "engine/predict/planner.hpp"
#include "engine/predict/prediction.hpp"
#include "engine/predict/uncertainty.hpp"

namespace cyclecast {

struct Range : Ends<Seconds> {
  Uncertainty causes;

  Range() = default;
  explicit Range(Uncertainty uncertainty) : Ends(uncertainty.range()), causes(std::move(uncertainty)) {}
};

// Those of what is unknown, or does not run, are zero.
struct Ranges {
  std::vector<Range> loops, kernels, extras;  // By the prediction's.
  Range total;                                // Of what is modelled.
};

// Without a planner, it leaves out what the data could do.
[[nodiscard]] Ranges ranges_of(const Prediction& prediction, const PlanTraffic& traffic,
                               const Planner* planner);

// What widens it most, with the input that would narrow it.
[[nodiscard]] Diagnostic narrowing(const Range& range, const Machine& machine);

// Of the gain from changing one kernel, as the natural logarithm of a factor each way.
[[nodiscard]] double error_of_gains(const Machine& machine);

}  // namespace cyclecast
