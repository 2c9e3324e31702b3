#pragma once

#include <iosfwd>
#include <string>

#include "engine/explore/sweep.hpp"
#include "engine/report/layout.hpp"

namespace cyclecast {

// "2000", "1.5 MiB".
[[nodiscard]] std::string readable_value(const SweepAxis& axis, double value);
// "layer condition in L2".
[[nodiscard]] std::string break_name(const CacheBreak& cache_break);

void write_sweep_text(std::ostream& out, const Sweep& sweep, Style style);  // A row per point and kernel.
void write_sweep_csv(std::ostream& out, const Sweep& sweep);                // A row per point and loop.
void write_sweep_json(std::ostream& out, const Sweep& sweep);

}  // namespace cyclecast
