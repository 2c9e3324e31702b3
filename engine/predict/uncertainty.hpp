// How far a time may be off, cause by cause. Causes are independent, so their effects add in quadrature. One
// cause moves all the times that it concerns the same way, so it adds up in a sum and cancels in a ratio.
#pragma once

#include <cstddef>
#include <utility>
#include <vector>

#include "engine/support/units.hpp"

namespace cyclecast {

template <class Value>
struct Ends {
  Value low{}, high{};

  [[nodiscard]] bool holds(Value value) const { return low <= value && value <= high; }
};

enum class Cause {
  model,
  machine_figures,
  branches,
  indices,
  operands,
  cache_break,
  estimates,
  fits,
  other_host
};

struct Doubt {
  Cause cause = Cause::model;
  int detail = 0;         // A BoundBy for the model, a FigureGroup for a machine's figures.
  std::size_t whose = 0;  // Tells apart the machines or loops that it concerns one by one.

  auto operator<=>(const Doubt&) const = default;
};

class Uncertainty {
 public:
  Uncertainty() = default;
  explicit Uncertainty(Seconds time) : time_(time) {}

  // By this cause alone, the time may lie anywhere in that interval.
  void add(Doubt doubt, Ends<Seconds> times);
  // The same as natural logarithms of factors.
  void add(Doubt doubt, double below, double above);
  // For the sum of the two times, of which the other counts so many times.
  void include(const Uncertainty& other, double weight = 1);

  [[nodiscard]] Seconds time() const { return time_; }
  [[nodiscard]] Ends<Seconds> range() const;
  // The one that widens the range most, of those that an input could remove; else the model's.
  [[nodiscard]] Doubt main_doubt() const;
  // Of this time over the other.
  [[nodiscard]] Ends<double> ratio_to(const Uncertainty& other) const;

 private:
  struct Swing {
    Seconds down, up;
  };

  Swing& swing_of(Doubt doubt);
  [[nodiscard]] Ends<double> logarithms(const Swing& swing) const;

  Seconds time_;
  std::vector<std::pair<Doubt, Swing>> swings_;  // Sorted.
};

}  // namespace cyclecast
