// Is told what the counting of blocks passes through. Of a loop that is the first trips, the last ones, and a
// sample of the others, not always in order.
#pragma once

#include "engine/counting/values.hpp"

namespace cyclecast::control {

// Where an access goes. If data is part of the address, one of its two parts may still name the array.
struct Touch {
  Value address, base, rest;
};

class Watcher {
 public:
  virtual ~Watcher() = default;

  virtual void calls(int /*frame*/, bool /*as_team*/) {}
  // `times`: how many entries or trips this one stands for.
  virtual void enters(int /*frame*/, int /*loop*/, double /*times*/) {}
  virtual void begins(std::uint64_t /*trip*/, double /*times*/) {}
  virtual void leaves(std::uint64_t /*trips*/) {}

  virtual void touches(int frame, int watch, const Touch& touch) = 0;
  // memcpy, or memset, whose `from` is unknown.
  virtual void copies(int frame, int site, Value to, Value from, Value bytes) = 0;
  // Only of integers that an address or a branch can depend on.
  virtual void loads(int /*frame*/, int /*block*/, const Effect& /*load*/, Value /*address*/,
                     Value /*found*/) {}
  virtual void compares(int /*frame*/, int /*block*/, const Comparison& /*comparison*/) {}
};

}  // namespace cyclecast::control
