// The time that traffic takes on one link. Private to the model.
#pragma once

#include "engine/cache/traffic.hpp"
#include "engine/machine/machine.hpp"

namespace cyclecast {

// Between the mixes given, the time per byte is linear in the share of writes, and beyond the last it is
// constant. A saturated bus differs near reads alone: the first few writes already turn it round, so there
// the time follows the share's root.
[[nodiscard]] Seconds saturated_time(const ByMix<BytesPerSecond>& rates, const LinkTraffic& traffic);

// In plus out if half duplex, the larger if full.
[[nodiscard]] Cycles cache_link_time(const Cache& supplier, Bytes in, Bytes out);

// The textbook transfer term, in cycles of `clock`: for memory, at the bandwidth of a saturated domain.
[[nodiscard]] Cycles link_time(const Machine& machine, std::size_t link, const LinkTraffic& traffic,
                               Hertz clock);

// What one core's streams need for data that lies behind `link`; zero if the machine file does not say.
[[nodiscard]] Cycles one_core_time(const Machine& machine, std::size_t link, const LinkTraffic& traffic,
                                   Hertz clock);

[[nodiscard]] inline bool ends_at_memory(const Machine& machine, std::size_t link) {
  return link + 1 == machine.caches.size();
}

// Without `share` of the write-allocates of sequential stores. Those lines are written through.
[[nodiscard]] LinkTraffic without_allocates(LinkTraffic traffic, double share);

}  // namespace cyclecast
