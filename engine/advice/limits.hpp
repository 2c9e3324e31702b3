// What bounds an input, and what other hardware or another team would give.
#pragma once

#include "engine/advice/subject.hpp"

namespace cyclecast {

// By kernel.
[[nodiscard]] std::vector<Headroom> headroom_of(const AdviceSubject& subject);
[[nodiscard]] DataFlow data_flow_of(const AdviceSubject& workload);

[[nodiscard]] std::vector<Upgrade> upgrades_of(const Baseline& baseline);
[[nodiscard]] Balance balance_of(const Baseline& baseline);
// Parallel first touch, and fewer cores.
void propose_team_changes(const Baseline& baseline, Advice& advice);

}  // namespace cyclecast
