#include "validation/calibration/observation.hpp"

#include <algorithm>
#include <cmath>

#include "engine/model/scaling.hpp"

namespace cyclecast {
namespace {

Cycles time_in_l1(const Recording& recording, StreamingLoop loop) {
  loop.more_rows = loop.row_bytes = loop.stencil_arrays = 0;  // Their loads hide behind the padding.
  for (const TimedProbe& reading : recording.readings) {
    const bool is_plain = reading.purpose == Purpose::mix || reading.purpose == Purpose::padded;
    if (is_plain && reading.level == 0 && reading.stream() == loop) return reading.cycles;
  }
  return {};
}

}  // namespace

Traffic stream_traffic(const Machine& machine, const StreamingLoop& loop, std::size_t level) {
  Traffic traffic(machine.caches.size());
  for (std::size_t link = 0; link < level; ++link) {
    LinkTraffic& moved = traffic[link];
    const int cached_stores = loop.non_temporal ? 0 : loop.stores;
    const int rows =
        link == 0 && loop.row_bytes > machine.line.value ? loop.stencil_arrays * loop.more_rows : 0;
    moved.loaded = machine.line * (loop.loads + rows + loop.updates);
    moved.allocated = machine.line * (machine.caches[link].write_allocate ? cached_stores : 0);
    moved.written_back = machine.line * (loop.updates + cached_stores);
    moved.streamed = machine.line * (loop.stores - cached_stores);
    if (link + 1 < machine.caches.size() && machine.caches[link + 1].victim)
      moved.evicted = machine.line * loop.loads;
    moved.streams = loop.arrays();
  }
  return traffic;
}

Observation::Observation(const Machine& machine, const Recording& recording, const TimedProbe& observed)
    : reading(observed), work{.iterations = {1}, .per_cl = {1}, .parallel = true} {
  const auto* const loop = std::get_if<StreamingLoop>(&reading.loop);
  if (loop == nullptr) return;
  const auto in_l1 = [&](const StreamingLoop& same) { return time_in_l1(recording, same) * reading.stretch; };
  const Cycles one_load = in_l1({.loads = 1, .vector_bytes = loop->vector_bytes});
  const Cycles one_store = in_l1({.stores = 1, .vector_bytes = loop->vector_bytes});
  const int reloads = loop->stencil_arrays * loop->more_rows;
  if (reading.purpose == Purpose::reloaded) work.split_loads = reloads;
  Cycles accesses = one_load * (loop->loads + reloads + loop->updates);
  if (!machine.core.stores_overlap) accesses = std::max(accesses, one_store * (loop->stores + loop->updates));
  const Cycles whole = in_l1(*loop);
  work.overlapping = whole / work.iterations;
  work.non_overlapping = (whole.value > 0 ? std::min(accesses, whole) : accesses) / work.iterations;
}

Cycles Observation::predicted(const Machine& machine) const {
  Traffic traffic;
  if (const auto* const scatter = std::get_if<ScatterLoop>(&reading.loop)) {
    traffic = stream_traffic(machine, {.loads = scatter->lines}, reading.level);
    for (LinkTraffic& link : traffic) {
      link.streams = 1;
      link.run = link.loaded;
    }
  } else {
    traffic = stream_traffic(machine, reading.stream(), reading.level);
  }
  if (reading.cores == 1) return ecm(machine, work, traffic, reading.level).total * Cls{1};
  return team_time(machine, work, traffic, {.cores = reading.cores}).total * Cls{1} * reading.cores;
}

std::vector<Observation> observations(const Machine& machine, const Recording& recording,
                                      const std::vector<TimedProbe>& readings) {
  std::vector<Observation> observed;
  for (const TimedProbe& reading : readings) observed.emplace_back(machine, recording, reading);
  return observed;
}

double residual(const Machine& machine, const std::vector<Observation>& observed) {
  double squares = 0;
  for (const Observation& observation : observed) squares += std::pow(observation.error(machine), 2);
  return observed.empty() ? 0 : std::sqrt(squares / static_cast<double>(observed.size()));
}

}  // namespace cyclecast
