// Builds a recorded program again without probes, and times it as a whole.
#pragma once

#include <vector>

#include "engine/frontend/build.hpp"
#include "engine/model/work.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

struct PlainRunLimits {
  Seconds budget;      // It runs again until this is spent.
  Seconds time_limit;  // Of one run.
};

// The time of each run, in the folder where it was recorded. Throws InputError.
[[nodiscard]] std::vector<double> seconds_of_plain_runs(const Build& build, const Team& team,
                                                        const PlainRunLimits& limits);

}  // namespace cyclecast
