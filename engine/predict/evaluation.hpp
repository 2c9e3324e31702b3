// The evaluate phase: from a plan to times.
#pragma once

#include "engine/predict/options.hpp"
#include "engine/predict/prediction.hpp"

namespace cyclecast {

enum class Detail {
  times,  // For the scenario's team only: no levels, scaling, rooflines, reuses or sentences.
  full
};

[[nodiscard]] Prediction evaluate(const Plan& plan, const Machine& machine, const Scenario& scenario,
                                  Detail detail);

}  // namespace cyclecast
