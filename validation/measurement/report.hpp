#pragma once

#include <iosfwd>

#include "engine/report/layout.hpp"
#include "validation/measurement/measurement.hpp"

namespace cyclecast {

void write_measurement_text(std::ostream& out, const Measurement& measurement, Style style,
                            const Vocabulary& words);
void write_measurement_json(std::ostream& out, const Measurement& measurement, const Vocabulary& words);

// Of a whole program, by the times of its runs.
void write_runs_json(std::ostream& out, const std::vector<double>& seconds, const Prediction& prediction);
void write_runs_text(std::ostream& out, const std::vector<double>& seconds, const Prediction& prediction);

}  // namespace cyclecast
