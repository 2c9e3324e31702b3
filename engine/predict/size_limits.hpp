// Layer conditions as the sizes at which they break.
#pragma once

#include <functional>

#include "engine/predict/conditions.hpp"
#include "engine/predict/prediction.hpp"

namespace cyclecast {

// The same input at other sizes. May throw InputError or Unsupported.
using Replan = std::function<Plan(const Conditions&)>;

// Fills the limits of the prediction's reuses. The bytes that a reuse needs are a polynomial in each size, so
// a few plans at other values give the one at which a cache is full.
void add_size_limits(Prediction& prediction, const Plan& plan, const Machine& machine,
                     const Conditions& conditions, const Replan& replan);

}  // namespace cyclecast
