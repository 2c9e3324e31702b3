#include "engine/model/offload.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace cyclecast {
namespace {

// Five multiply-adds of Newton's method; twenty to reduce an argument and sum a series.
constexpr Flops refining_a_quotient{10}, shortest_polynomial{40};
constexpr Bytes slice_a_cycle{64};  // A slice of the cache does one atomic update in the place of this.
constexpr Cycles between_instructions{4};  // Of one thread, whose next mostly needs its last.

Seconds waiting_of(const Accelerator& device, const DeviceLoop& loop, Flops flops) {
  if (device.threads == 0 || loop.grids * loop.threads == 0) return {};
  const double missing = loop.cache_bytes.value > 0 ? std::min(1.0, loop.bytes / loop.cache_bytes) : 0;
  const Seconds hit = device.cache_wait / device.clock;
  const Seconds computing =
      flops.value / 2 / (loop.grids * loop.threads) * between_instructions / device.clock;
  const Seconds life = loop.waits * (hit + missing * (std::max(hit, device.memory_wait) - hit)) + computing;
  // The cost of a launch covers one hit of its first threads.
  const double waves = loop.threads / device.threads;
  return loop.grids *
         std::max(Seconds{}, life * std::max(1.0, waves) - std::min(hit, life) * std::max(0.0, 1 - waves));
}

DeviceLoopTime loop_time(const Accelerator& device, const DeviceLoop& loop, double share_on_host) {
  using Limit = std::pair<Seconds, std::string_view>;
  const Flops flops = loop.flops + loop.divides * refining_a_quotient + loop.calls * shortest_polynomial;
  const Seconds memory =
      std::max(loop.bytes * (1 - share_on_host) / device.bandwidth,
               share_on_host > 0 ? loop.bytes * share_on_host / device.link_bandwidth : Seconds{});
  const Bytes atomics = loop.atomics * slice_a_cycle;
  const auto [throughput, limit] = std::ranges::max(
      {Limit{memory, "memory"},
       Limit{flops / (loop.element_bytes > 4 ? device.peak_double : device.peak_single), "compute"},
       Limit{(loop.cache_bytes + atomics) / cache_rate_of(device),
             atomics > loop.cache_bytes ? "atomics" : "cache"}},
      {}, &Limit::first);
  const Seconds waiting = waiting_of(device, loop, flops);
  // A full device that waits for its data is still bound by where that lies.
  const bool starves = waiting > throughput && (loop.threads < device.threads || waiting > 2 * throughput);
  return {Seconds{std::cbrt(std::pow(throughput.value, 3) + std::pow(waiting.value, 3))},
          std::max(0.0, loop.launches - loop.results) * launch_cost(device, loop.launch) +
              std::min(loop.launches, loop.results) * device.launch_latency,
          loop.results * device.link_latency, starves ? "latency" : limit};
}

}  // namespace

Seconds launch_cost(const Accelerator& device, Launch launch) {
  constexpr double share_in_a_graph = 0.52;
  const Seconds queued = device.queued_launch.value > 0 ? device.queued_launch : device.launch_latency;
  if (launch == Launch::graph)
    return device.graph_launch.value > 0 ? device.graph_launch : share_in_a_graph * queued;
  return launch == Launch::queued ? std::min(queued, device.launch_latency) : device.launch_latency;
}

BytesPerSecond cache_rate_of(const Accelerator& device) {
  return device.cache_bandwidth.value > 0 ? device.cache_bandwidth : 2 * device.bandwidth;
}

Seconds time_of(const Transfer& transfer, const Accelerator& device) {
  const bool is_in_place = device.coherent && transfer.cause == Transfer::Cause::host_loop;
  return transfer.times *
         ((is_in_place ? Seconds{} : device.link_latency) + transfer.bytes / device.link_bandwidth);
}

DeviceTime device_time(const Accelerator& device, const DeviceWork& work) {
  DeviceTime time{.on_host = work.on_host, .fits = work.footprint <= device.memory};
  const double share_on_host = device.coherent && !time.fits ? 1 - device.memory / work.footprint : 0;
  std::map<std::string_view, Seconds> parts;
  for (const DeviceLoop& loop : work.loops) {
    const DeviceLoopTime& own = time.loops.emplace_back(loop_time(device, loop, share_on_host));
    time.kernels += own.kernel;
    time.launches += own.launches;
    time.results += own.results;
    parts[own.bound] += own.kernel;
  }
  for (const Transfer& transfer : work.transfers) time.transfers += time_of(transfer, device);
  time.resident = time.kernels + time.launches + time.results + time.on_host + time.transfers;
  time.copied = time.resident + 2 * (work.resident_arrays * device.link_latency +
                                     work.resident_bytes / device.link_bandwidth);
  parts.insert({{"launches", time.launches + time.results},
                {"copies", time.transfers},
                {"serial loops", time.on_host}});
  time.bottleneck = std::ranges::max_element(parts, {}, [](const auto& part) { return part.second; })->first;
  return time;
}

}  // namespace cyclecast
