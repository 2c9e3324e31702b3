// How far a prediction would move if its indices or its caches were otherwise.
#pragma once

#include "engine/predict/prediction.hpp"

namespace cyclecast {

// In plus out, if the indices run in order and if they are random.
struct TrafficRange {
  BytesPerIteration best, worst;
};

// By loop and link; empty for a loop without index arrays.
[[nodiscard]] std::vector<std::vector<TrafficRange>> traffic_ranges(const Prediction& prediction,
                                                                    const PlanTraffic& traffic);

// A judgement: how far the capacity at which a real cache gives way may lie from its size.
constexpr double break_margin = 1.3;

// By loop: one for each cache that would change its time much by being a little larger or smaller.
[[nodiscard]] std::vector<Diagnostics> breaks_nearby(const Prediction& prediction,
                                                     const PlanTraffic& traffic);

}  // namespace cyclecast
