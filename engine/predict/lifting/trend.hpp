// A figure as a linear function of the trips of nested loops, from some of its values.
#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "engine/cache/nest.hpp"

namespace cyclecast {

using Counters = std::array<std::int64_t, max_nest_depth>;

struct Line {
  double start = 0;
  std::array<double, max_nest_depth> slopes{};
  std::array<bool, max_nest_depth> is_seen{};  // The slope was.
};

// Medians make it blind to borders that are clamped or wrap round, and to buffers that take turns.
class Trend {
 public:
  void add(const Counters& at, std::int64_t value);

  [[nodiscard]] bool empty() const { return points_.kept.empty(); }
  // `unit`: slopes are rounded to its multiples, unless it is 0.
  [[nodiscard]] Line line(double unit) const;
  [[nodiscard]] double share_within(const Line& line, double tolerance) const;
  [[nodiscard]] double median() const;

 private:
  struct Point {
    Counters at{};
    std::int64_t value = 0;
  };

  // An even sample of all that was added.
  struct Thinned {
    std::vector<Point> kept;
    std::size_t seen = 0, distance = 1;

    void add(const Point& point);
  };

  Thinned points_;
  std::array<Thinned, max_nest_depth> moves_;  // From the first value in one trip to that in another.
  std::array<Point, max_nest_depth> firsts_{};
};

}  // namespace cyclecast
