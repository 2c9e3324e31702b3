// Measurements, in the forms that sweeps and pictures take.
#pragma once

#include "engine/explore/sweep.hpp"
#include "engine/report/plot/chart.hpp"
#include "validation/measurement/measurement.hpp"

namespace cyclecast {

// Each takes a second or so.
constexpr std::size_t most_measured_points = 500;

// Runs every point. The space must come from a request with `callable` set. Throws InputError.
void measure_sweep(Sweep& sweep, const SweepSpace& space, const MeasuringOptions& options,
                   const Progress& progress);

[[nodiscard]] Exhibit measured_exhibit(const Measurement& measurement, const Trial& trial);
[[nodiscard]] plot::Chart measured_agreement_chart(const Measurement& measurement);

}  // namespace cyclecast
