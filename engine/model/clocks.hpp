// A cycle is no fixed time, so a figure says whose clock it counts. Figures of two clocks do not mix.
#pragma once

#include "engine/support/units.hpp"

namespace cyclecast {

enum class WhoseClock {
  nominal,  // The machine's, with one core busy.
  loop,     // That of one core in this loop, which wide vectors may lower.
  team      // That of a team's members, which falls as they fill a socket.
};

template <WhoseClock Whose, class Unit>
struct Clocked {
  Unit plain;

  auto operator<=>(const Clocked&) const = default;
  Clocked operator+(Clocked other) const { return {plain + other.plain}; }
  template <class Factor>
  auto operator*(Factor factor) const -> Clocked<Whose, decltype(plain * factor)> {
    return {plain * factor};
  }
  template <class Divisor>
  auto operator/(Divisor divisor) const -> Clocked<Whose, decltype(plain / divisor)> {
    return {plain / divisor};
  }
  // The clock cancels, leaving a ratio or a time.
  template <class Other>
  auto operator/(Clocked<Whose, Other> other) const {
    return plain / other.plain;
  }
};

using NominalClock = Clocked<WhoseClock::nominal, Hertz>;
using LoopClock = Clocked<WhoseClock::loop, Hertz>;
using LoopCyclesPerCl = Clocked<WhoseClock::loop, CyclesPerCl>;
using TeamClock = Clocked<WhoseClock::team, Hertz>;
using TeamCycles = Clocked<WhoseClock::team, Cycles>;
using TeamCyclesPerCl = Clocked<WhoseClock::team, CyclesPerCl>;

// The same time, counted by another clock.
template <WhoseClock From, WhoseClock To, class Unit>
[[nodiscard]] Clocked<To, Unit> recounted(Clocked<From, Unit> time, Clocked<From, Hertz> from,
                                          Clocked<To, Hertz> to) {
  return {time.plain * (to.plain / from.plain)};
}

}  // namespace cyclecast
