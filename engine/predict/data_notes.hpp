// What a full report says about a loop's data, beyond the traffic itself.
#pragma once

#include "engine/predict/plan_traffic.hpp"
#include "engine/predict/prediction.hpp"

namespace cyclecast {

// The bytes of each cache that one member of the team can fill, with those of the caches that spill into it.
[[nodiscard]] std::vector<Bytes> room_per_core(const Machine& machine, const Team& team);

// The layer conditions, without their sizes.
void add_reuses(Prediction& prediction, const PlanTraffic& traffic, const Machine& machine, const Team& team);

// The best and worst traffic of loops with index arrays.
void add_traffic_ranges(Prediction& prediction, const Plan& plan, const Machine& machine,
                        const Conditions& conditions);

// An assumption for each loop whose time would differ much if a cache were a little larger or smaller.
void flag_near_breaks(Prediction& prediction, const PlanTraffic& traffic, const Machine& machine,
                      const Team& team);

}  // namespace cyclecast
