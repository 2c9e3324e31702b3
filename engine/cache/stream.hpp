// How an access looks to a prefetcher.
#pragma once

#include <span>

#include "engine/cache/hierarchy.hpp"
#include "engine/cache/nest.hpp"

namespace cyclecast {

struct Stream {
  enum class Kind { occasional, sequential, strided };

  Kind kind = Kind::occasional;
  double scattered = 0;  // The share of its misses that no prefetcher sees coming.
  bool leaps = false;    // If strided: too far for a prefetcher.
  double crowding = 0;   // If strided: one over the number of L1 sets that it reaches.
  Bytes passed;          // If sequential: the bytes that it moves over in the program ...
  Bytes run;             // ... and how many of them lie between two jumps.
};

// `trips`: the mean of each enclosing loop. `innermost`: no loop lies inside the one that holds the access.
[[nodiscard]] Stream stream_of(const Access& access, std::span<const double> trips, bool innermost,
                               double executions, Bytes line);

// Fills `scattered`, `strided`, `leaping`, `crowded`, `streams` and `run`: add each access with what it
// fetches, then finish.
void add_stream(const Stream& stream, Bytes fetched, LinkTraffic& link);
void finish_streams(LinkTraffic& link);

}  // namespace cyclecast
