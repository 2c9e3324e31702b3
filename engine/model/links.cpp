#include "engine/model/links.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <tuple>

namespace cyclecast {
namespace {

double stream_factor(double gain, double streams) { return 1 - gain * (1 - 1 / std::max(1.0, streams)); }

// For a single stream: each mix's rate is that of so many, and `stream_gain` is taken out of it.
template <class Rate>
double time_per_byte(const ByMix<Rate>& rates, double write_share, bool saturated, double stream_gain) {
  // The share of writes, the rate and the streams of each mix.
  const std::array<std::tuple<double, Rate, int>, 3> mixes{
      {{1.0 / 5, rates.triad, 4}, {1.0 / 3, rates.copy, 2}, {1.0 / 2, rates.update, 1}}};
  double share = 0, time = 1 / rates.load.value;
  for (const auto& [next_share, rate, streams] : mixes) {
    if (rate.value == 0) continue;
    const double next_time = 1 / rate.value / stream_factor(stream_gain, streams);
    if (write_share <= next_share) {
      const double way = (write_share - share) / (next_share - share);
      return std::lerp(time, next_time, saturated && share == 0 ? std::sqrt(way) : way);
    }
    share = next_share;
    time = next_time;
  }
  return time;
}

template <class Rate>
auto time_at(const ByMix<Rate>& rates, const LinkTraffic& traffic, bool saturated, double stream_gain = 0) {
  using Time = Per<Bytes, Rate>;
  if (!rates.given()) return Time{};
  const bool streams_apart = rates.non_temporal.value > 0;
  const Bytes written = traffic.written_back + (streams_apart ? Bytes{} : traffic.streamed);
  const Bytes moved = traffic.in() + written;
  const Time time = streams_apart ? traffic.streamed / rates.non_temporal : Time{};
  if (moved.value <= 0) return time;
  const double factor = stream_factor(stream_gain, traffic.streams);
  return time + Time{moved.value * factor * time_per_byte(rates, written / moved, saturated, stream_gain)};
}

}  // namespace

Seconds saturated_time(const ByMix<BytesPerSecond>& rates, const LinkTraffic& traffic) {
  return time_at(rates, traffic, true);
}

Cycles cache_link_time(const Cache& supplier, Bytes in, Bytes out) {
  const Cycles inwards = in / supplier.bandwidth;
  const Cycles outwards =
      out / (supplier.write_bandwidth.value > 0 ? supplier.write_bandwidth : supplier.bandwidth);
  return supplier.duplex == Duplex::half ? inwards + outwards : std::max(inwards, outwards);
}

Cycles link_time(const Machine& machine, std::size_t link, const LinkTraffic& traffic, Hertz clock) {
  if (ends_at_memory(machine, link)) return saturated_time(machine.memory.bandwidth, traffic) * clock;
  return cache_link_time(machine.caches[link + 1], traffic.in(), traffic.out());
}

Cycles one_core_time(const Machine& machine, std::size_t link, const LinkTraffic& traffic, Hertz clock) {
  if (!ends_at_memory(machine, link)) return time_at(machine.caches[link + 1].one_core, traffic, false);
  const Memory& memory = machine.memory;
  const Hertz on_chip_clock = memory.measured_at.value > 0 ? memory.measured_at : clock;
  return time_at(memory.one_core, traffic, false, machine.refinements.stream_gain) *
         (memory.on_chip * on_chip_clock + (1 - memory.on_chip) * clock);
}

LinkTraffic without_allocates(LinkTraffic traffic, double share) {
  const Bytes sequential = std::max(Bytes{}, traffic.in() - traffic.scattered - traffic.strided);
  if (sequential.value <= 0) return traffic;
  const Bytes evaded = share * std::min(traffic.allocated, sequential) * (sequential / traffic.in());
  traffic.allocated -= evaded;
  traffic.written_back = std::max(traffic.written_back, evaded);
  return traffic;
}

}  // namespace cyclecast
