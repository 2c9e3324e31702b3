#pragma once

#include <iosfwd>

#include "engine/report/layout.hpp"
#include "validation/measurement/measurement.hpp"

namespace cyclecast {

void write_measurement_text(std::ostream& out, const Measurement& measurement, Style style,
                            const Vocabulary& words);
void write_measurement_json(std::ostream& out, const Measurement& measurement, const Vocabulary& words);

}  // namespace cyclecast
