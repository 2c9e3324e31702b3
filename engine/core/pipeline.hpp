// A loop in LLVM MCA's pipeline, for what no bound shows: operations that wait for a long chain fill the
// scheduler or the window, and keep later trips from starting.
//
// MCA wakes operations up and picks their ports. The stages before and after that are ours, because MCA's own
// know neither fused slots nor dependencies through memory. Branches are all predicted.
#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "engine/core/micro_ops.hpp"
#include "engine/core/occupancy.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

[[nodiscard]] Occupancy occupancy_of_call(const MicroOp& op, const PortModel& model);

// `next_trip` lists the micro-operations of each trip in turn, and the pattern repeats after about `period`.
// Nothing if the loop uses more ports and groups of them than MCA can tell apart.
[[nodiscard]] std::optional<CyclesPerTrip> steady_state(const std::vector<MicroOp>& ops,
                                                        const PortModel& model,
                                                        const std::function<std::vector<int>()>& next_trip,
                                                        int period);

}  // namespace cyclecast
