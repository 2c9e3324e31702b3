#pragma once

#include <algorithm>

#include "engine/machine/port_model.hpp"

namespace cyclecast {

// The room that a stretch of code takes while it waits.
struct Occupancy {
  double window = 0, scheduler = 0;

  [[nodiscard]] Occupancy times(double count) const { return {window * count, scheduler * count}; }
  void operator+=(Occupancy more) { *this = {window + more.window, scheduler + more.scheduler}; }
};

// How many stretches of code overlap: one retiring, and what fits behind it.
[[nodiscard]] inline double stretches_in_flight(Occupancy each, const PortModel& model) {
  const double by_window = model.window / std::max(each.window, 1.0);
  return 1 + (each.scheduler > 0 && model.scheduler > 0
                  ? std::min(by_window, model.scheduler / each.scheduler)
                  : by_window);
}

}  // namespace cyclecast
