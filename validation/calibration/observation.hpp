// A reading in the terms of the ECM model, so that fits go through the very code that predicts.
#pragma once

#include <vector>

#include "engine/cache/traffic.hpp"
#include "engine/model/work.hpp"
#include "validation/calibration/experiments.hpp"

namespace cyclecast {

// Of one line of each array, with the data in `level`.
[[nodiscard]] Traffic stream_traffic(const Machine& machine, const StreamingLoop& loop, std::size_t level);

// One line of work, or one run of a scattered loop.
struct Observation {
  TimedProbe reading;
  LoopWork work;

  // The in-core times come from the same loop's reading in L1, where there is one.
  Observation(const Machine& machine, const Recording& recording, const TimedProbe& observed);

  [[nodiscard]] Cycles predicted(const Machine& machine) const;
  [[nodiscard]] double error(const Machine& machine) const { return predicted(machine) / reading.cycles - 1; }
};

[[nodiscard]] std::vector<Observation> observations(const Machine& machine, const Recording& recording,
                                                    const std::vector<TimedProbe>& readings);

// The root of the mean squared error, as a share; 0 without observations.
[[nodiscard]] double residual(const Machine& machine, const std::vector<Observation>& observed);

}  // namespace cyclecast
