// A loop's future, from the trips that were followed.
#pragma once

#include <array>
#include <optional>
#include <vector>

#include "engine/counting/state.hpp"

namespace cyclecast::control {

struct Arrival {
  int block = 0;
  double weight = 0;
  State state;
};

// At most one for each block, the earliest block last.
using Arrivals = std::vector<Arrival>;

// Merges it with one at the same block.
void add(Arrivals& arrivals, Arrival arrival);

// So many trips after the last of these values, from the starts of four trips in a row.
[[nodiscard]] Value continued(const std::array<Value, 4>& history, std::uint64_t trips);

// How the last four trips began.
class Progression {
 public:
  void add(const Arrivals& arrivals);
  void restart() { seen_ = 0; }
  [[nodiscard]] bool is_ready() const { return seen_ >= heads_.size(); }

  // So many trips after the latest. What is constant, linear, quadratic or alternating keeps its closed form,
  // and anything else becomes unknown. Precondition: is_ready().
  [[nodiscard]] Arrivals ahead(std::uint64_t trips) const;
  // Whether ahead() would lose what following each trip keeps, such as a width that doubles.
  [[nodiscard]] bool loses_values() const;

 private:
  [[nodiscard]] std::array<Value, 4> history_of(std::size_t arrival, std::size_t index) const;

  std::array<Arrivals, 4> heads_;
  std::size_t seen_ = 0;
};

// The tests on known values that can end a loop.
class Exits {
 public:
  void observe(int block, std::uint64_t trip, const Comparison& comparison, Test test);
  [[nodiscard]] bool empty() const { return tests_.empty(); }
  // Of the tests whose two sides approach at an even pace: the trip, from this one on, in which the first
  // pair meets. The loop ends in it or in the next.
  [[nodiscard]] std::optional<std::uint64_t> first_meeting(std::uint64_t trip) const;

 private:
  struct Watched {
    int block = 0;
    std::uint64_t trip = 0;
    std::int64_t gap = 0, pace = 0;
    bool even = false;
    std::uint64_t wraps_at = 0;  // For a test of equality in fewer than 64 bits.
  };
  std::vector<Watched> tests_;
};

// Trips at even distances, placed round the middle of so many. The distance shares no small factor with the
// lengths of vectors and unrolled bodies, so that the sample meets each remainder alike.
struct Sample {
  std::uint64_t first = 0, distance = 1, size = 1;

  [[nodiscard]] static Sample of(std::uint64_t trips, int wanted);
};

}  // namespace cyclecast::control
