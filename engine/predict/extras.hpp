// The work of a whole run that is no loop's: code without source, page faults, allocation and messages.
#pragma once

#include "engine/predict/results.hpp"
#include "engine/program/whole_run.hpp"

namespace cyclecast {

// Summed over the phases, for one rank.
[[nodiscard]] std::vector<Extra> extras_of(const Program& program, const GivenSizes& labels,
                                           const Machine& machine);
[[nodiscard]] Diagnostics assumed_of(const std::vector<Extra>& extras, const WholeRun& run,
                                     const Machine& machine);

[[nodiscard]] std::vector<TimedExtra> timed(const std::vector<Extra>& extras, const Machine& machine,
                                            const Team& team);
[[nodiscard]] Seconds seconds_of(const std::vector<TimedExtra>& extras);

}  // namespace cyclecast
