// What the operating system and the run-time libraries take.
//
// A page that is touched first costs a fault, which threads take side by side, and later its release, which
// one thread does. A message between processes of one node costs a latency and two copies, into shared memory
// and out of it; a collective call takes log2(ranks) such steps. Ignores huge pages, contention in the
// kernel, and waiting for a slower rank.
#pragma once

#include "engine/machine/machine.hpp"

namespace cyclecast {

constexpr Bytes bytes_per_fault{4096};

// The machine's, with an estimate for each that it lacks.
[[nodiscard]] SystemCosts system_costs(const Machine& machine);

[[nodiscard]] Seconds page_time(const Machine& machine, int threads);
// Of `calls` among `ranks`, to which one rank gives `bytes` in all.
[[nodiscard]] Seconds message_time(const Machine& machine, double calls, Bytes bytes, int ranks);

}  // namespace cyclecast
