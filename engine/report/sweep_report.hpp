#pragma once

#include <iosfwd>
#include <string>

#include "engine/explore/sweep.hpp"
#include "engine/report/layout.hpp"

namespace cyclecast {

[[nodiscard]] bool varies(const Sweep& sweep, SweepAxis::Kind kind);
// ", 4 cores", unless they vary.
[[nodiscard]] std::string team_text(const Sweep& sweep);
// "2000", "1.5 MiB".
[[nodiscard]] std::string readable_value(const SweepAxis& axis, double value);
// "layer condition in L2".
[[nodiscard]] std::string break_name(const CacheBreak& cache_break);

// The text has a row per point and kernel, and the CSV one per point and loop.
void write_sweep_text(std::ostream& out, const Sweep& sweep, const Vocabulary& words, Style style);
void write_sweep_csv(std::ostream& out, const Sweep& sweep);
void write_sweep_json(std::ostream& out, const Sweep& sweep, const Vocabulary& words);

}  // namespace cyclecast
