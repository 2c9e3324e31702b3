#include "engine/program/kernel.hpp"

#include <bit>
#include <cmath>

namespace cyclecast {

std::int64_t comparable(double value) {
  // Floats of one sign are ordered like their bits. Single precision lets 0.1 match a float's 0.1f.
  const std::int64_t magnitude = std::bit_cast<std::int32_t>(static_cast<float>(std::abs(value)));
  return value < 0 ? -magnitude : magnitude;
}

std::string mean_trips_name(int loop) { return "~trips" + std::to_string(loop); }

std::vector<const SourceLoop*> loops_over(const Size& range, const Kernel& kernel) {
  std::vector<const SourceLoop*> loops;
  for (const SourceLoop& loop : kernel.loops) {
    std::set<std::string> names;
    if (range.spans_pointers && loop.trips) loop.trips->collect_sizes(names);
    if (names.contains(range.name)) loops.push_back(&loop);
  }
  return loops;
}

}  // namespace cyclecast
