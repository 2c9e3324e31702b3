// Why a kernel takes longer in one prediction than in another, from their JSON.
#pragma once

#include "engine/report/json.hpp"

namespace cyclecast {

// The loops are those of the kernel.
[[nodiscard]] std::vector<std::string> slowdown_causes(const std::vector<Json>& before,
                                                       const std::vector<Json>& after);

}  // namespace cyclecast
