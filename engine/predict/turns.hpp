// Calls in a row that each work on another array, such as one field or block after the other.
#pragma once

#include <map>

#include "engine/predict/call_plan.hpp"

namespace cyclecast {

// `turns`: by the pass's arrays, how many different ones the calls go round. Precondition: the plan is one
// loop over `count` repeats.
void take_turns(CallPlan& plan, std::int64_t count, const std::map<int, std::int64_t>& turns);

}  // namespace cyclecast
