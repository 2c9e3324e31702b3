#include "validation/calibration/experiments.hpp"

#include <algorithm>
#include <bit>
#include <cmath>
#include <map>
#include <set>

#include "engine/cache/hierarchy.hpp"
#include "engine/support/error.hpp"
#include "validation/diagnostics.hpp"

namespace cyclecast {
namespace {

Topology topology_of(const Host& host) {
  std::set<int> sockets;
  std::map<int, int> cores_by_domain;
  for (const HostCore& core : host.cores) {
    sockets.insert(core.socket);
    ++cores_by_domain[core.domain];
  }
  const int domains = static_cast<int>(cores_by_domain.size());
  const int packages = std::min(static_cast<int>(sockets.size()), domains);
  Topology topology{packages, static_cast<int>(host.cores.size()) / packages, domains / packages,
                    host.threads_per_core};
  // The loops run on the first domain.
  const int first = std::min(cores_by_domain.at(host.cores.front().domain),
                             topology.cores_per_socket - topology.domains_per_socket + 1);
  if (first > topology.cores_per_domain()) topology.largest_domain = first;
  return topology;
}

class ExperimentList {
 public:
  explicit ExperimentList(const Machine& outline)
      : machine_(outline),
        memory_(outline.caches.size()),
        widest_(outline.target.vector_bits / 8),
        usual_(outline.target.usual_vector_bits() / 8) {
    widths_ = {widest_};
    // Many cores reach their best with narrower vectors than their widest.
    if (widest_ > 16 && outline.target.isa == Isa::aarch64) widths_.push_back(16);
    if (widest_ > 32 && outline.target.isa == Isa::x86_64) widths_.push_back(32);
  }

  void add_mixes() {
    for (std::size_t level = 0; level <= memory_; ++level) {
      for (const StreamingLoop& mix : mixes(level)) {
        for (const int width : widths_) add(Purpose::mix, sized(mix, width), level);
      }
    }
  }

  void add_capacities() {
    for (std::size_t level = 0; level < memory_; ++level) {
      for (const double share : {0.125, 0.25, 0.375, 0.5, 0.625, 0.75, 0.875, 1.0, 1.25}) {
        const Bytes bytes = machine_.caches[level].size * share;
        if (bytes > footprint(level))
          list.push_back({Purpose::capacity, sized(load_stream, level < 2 ? widest_ : usual_), level, bytes});
      }
    }
  }

  void add_refinements() {
    for (const StreamingLoop& mix : {load_stream, store_stream})
      add(Purpose::misaligned, sized(mix, widest_), 0);
    for (const int loads : {2, 4, 8}) {
      for (const int width : widths_) add(Purpose::few_streams, sized({.loads = loads}, width), memory_);
    }
    for (const int loads : {8, 12, 16, 20, 24, 32, 48}) {
      add(Purpose::many_streams, sized({.loads = loads}, widths_.back()), memory_);
    }
    add_busy_streams();
    for (std::size_t level = 0; level <= memory_; ++level) {
      list.push_back({Purpose::latency, ScatterLoop{1, line(), true}, level,
                      Bytes(std::bit_floor(static_cast<std::uint64_t>(footprint(level).value)))});
    }
    add(Purpose::random_lines, ScatterLoop{1, line()}, memory_);
    if (memory_ > 1) {
      list.push_back({Purpose::crowded, ScatterLoop{1, static_cast<int>(set_period.value)}, 1,
                      Bytes(std::bit_floor(static_cast<std::uint64_t>(machine_.caches[1].size.value / 2)))});
    }
    for (const int bytes : {512, 1024, 4096, 16384})
      add(Purpose::short_runs, ScatterLoop{bytes / line(), line()}, memory_);
  }

  void add_peaks(bool has_fma) {
    for (const int element : {8, 4}) {
      add(Purpose::peak, ArithmeticLoop{Arithmetic::chain, element, element}, 0);
      add(Purpose::peak, ArithmeticLoop{Arithmetic::add_multiply, element, element}, 0);
      for (const int width : widths_) {
        add(Purpose::peak, ArithmeticLoop{Arithmetic::add_multiply, element, width}, 0);
        if (has_fma) add(Purpose::peak, ArithmeticLoop{Arithmetic::fma, element, width}, 0);
        if (has_fma) add(Purpose::peak, ArithmeticLoop{Arithmetic::fma_and_add, element, width}, 0);
      }
    }
  }

  void add_teams() {
    const Topology& topology = machine_.topology;
    const int domain = topology.cores_per_domain(),
              group = std::min(machine_.caches.back().shared_by, domain);
    const StreamingLoop load = sized(load_stream, widths_.back());
    if (topology.cores_per_socket > 1) {
      add(Purpose::peak, ArithmeticLoop{Arithmetic::add_multiply, 8, usual_}, 0, topology.cores_per_socket);
    }
    for (std::size_t level = 1; level < memory_; ++level) add_shared_cache(level, load);
    for (const int cores : std::set{group, domain}) {
      if (cores == 1) continue;
      for (const StreamingLoop& mix : mixes(memory_)) {
        for (const int width : widths_) add(Purpose::team, sized(mix, width), memory_, cores);
        if (mix != store_stream && !mix.non_temporal)
          add(Purpose::team, sized(several_of(mix), usual_), memory_, cores);
      }
    }
    for (const int loads : {8, 12}) {
      if (domain > 1) add(Purpose::many_streams, sized({.loads = loads}, usual_), memory_, domain);
    }
    // Powers of two show the knee, and keep the time practical on a large machine.
    for (int cores = 2; cores < domain; cores *= 2) {
      if (cores != group) add(Purpose::team, load, memory_, cores);
    }
    if (topology.domains() == 1) return;
    add(Purpose::unbalanced, load, memory_, topology.cores());
    add(Purpose::remote, load, memory_, std::min(domain, topology.cores() - domain));
    list.back().first_core = domain;
  }

  std::vector<Experiment> list;

 private:
  [[nodiscard]] int line() const { return static_cast<int>(machine_.line.value); }

  [[nodiscard]] static StreamingLoop sized(StreamingLoop loop, int width) {
    loop.vector_bytes = width;
    return loop;
  }

  [[nodiscard]] std::vector<StreamingLoop> mixes(std::size_t level) const {
    std::vector all{load_stream, triad_stream, copy_stream, update_stream, store_stream};
    if (level == memory_) all.push_back(non_temporal_stream);
    return all;
  }

  // In a cache: as far from its size as from that of the cache before it. In memory: enough to displace
  // whatever these cores' caches held.
  [[nodiscard]] Bytes footprint(std::size_t level, int cores = 1) const {
    const auto& caches = machine_.caches;
    if (level == 0) return caches.front().size / 2;
    if (level < memory_) return {std::sqrt(caches[level - 1].size.value * caches[level].size.value)};
    Bytes cached;
    for (const Cache& cache : caches) cached += cache.size * std::ceil(1.0 * cores / cache.shared_by);
    return std::max(cached, Bytes{16 << 20});
  }

  void add(Purpose purpose, const SyntheticLoop& loop, std::size_t level, int cores = 1) {
    list.push_back({purpose, loop, level, footprint(level, cores), cores});
  }

  // Like a solver's loops: several streams, with arithmetic or with neighbours.
  void add_busy_streams() {
    const StreamingLoop bare{.loads = 4, .stores = 1, .vector_bytes = usual_};
    for (const int per_line : {12, 20, 32, 50, 80, 130, 200}) {
      StreamingLoop loop = bare;
      loop.padding = std::max(1, per_line * usual_ / line());
      for (std::size_t level = 0; level <= memory_; ++level) {
        const bool telling = level == memory_ ? per_line >= 20 : per_line <= 40 * level;
        if (level == 0 || telling) add(Purpose::padded, loop, level);
      }
      if (memory_ > 2 && (per_line == 32 || per_line == 50)) add_stencils(loop);
    }
    for (std::size_t level = 1; level < memory_; ++level) {
      for (const auto& [arrays, neighbours] : {std::pair{2, 1}, {4, 1}, {4, 2}, {4, 4}})
        add(Purpose::reloaded, with_rows(bare, arrays, neighbours, sizeof(double)), level);
    }
  }

  [[nodiscard]] static StreamingLoop with_rows(StreamingLoop loop, int arrays, int rows, int bytes) {
    loop.stencil_arrays = arrays;
    loop.more_rows = rows;
    loop.row_bytes = bytes;
    return loop;
  }

  // Rows too long for L1, which start in other sets of it.
  void add_stencils(const StreamingLoop& loop) {
    const int bytes = static_cast<int>(machine_.caches.front().size.value) / 2 + 5 * line();
    for (const auto& [arrays, rows] : {std::pair{1, 1}, {2, 1}, {1, 2}, {3, 1}})
      add(Purpose::stencil, with_rows(loop, arrays, rows, bytes), memory_);
  }

  void add_shared_cache(std::size_t level, const StreamingLoop& loop) {
    const Cache& cache = machine_.caches[level];
    const int cores = std::min(cache.shared_by, machine_.topology.cores_per_domain());
    const Bytes bytes = std::max(footprint(level), 1.5 * cores * machine_.caches[level - 1].size);
    if (cores > 1 && bytes < cache.size) list.push_back({Purpose::team, loop, level, bytes, cores});
  }

  const Machine& machine_;
  std::size_t memory_;
  int widest_, usual_;
  std::vector<int> widths_;
};

}  // namespace

std::vector<TimedProbe> Recording::of(Purpose purpose) const {
  std::vector<TimedProbe> found = readings;
  std::erase_if(found, [&](const TimedProbe& reading) { return reading.purpose != purpose; });
  return found;
}

std::vector<TimedProbe> Recording::of(Purpose purpose, std::size_t level) const {
  std::vector<TimedProbe> found = of(purpose);
  std::erase_if(found, [&](const TimedProbe& reading) { return reading.level != level; });
  return found;
}

Machine outline_of(const Host& host, const Target& target) {
  if (host.caches.empty() ||
      std::ranges::any_of(host.caches, [](const auto& c) { return c.size.value == 0; })) {
    throw Unsupported(says::host_caches_unknown({}));
  }
  Machine machine{
      .description = host.model + ", calibrated", .target = target, .topology = topology_of(host)};
  machine.line = host.caches.front().line.value > 0 ? host.caches.front().line : Bytes{64};
  for (const HostCache& found : host.caches) {
    Cache cache{.name = "L" + std::to_string(machine.caches.size() + 1), .size = found.size};
    if (found.ways > 0) cache.ways = found.ways;
    cache.shared_by = std::clamp(found.shared_by, 1, machine.topology.cores_per_socket);
    // With sub-NUMA clustering, a domain's data lies in its own part of the cache.
    if (const int domain = machine.topology.cores_per_domain(); cache.shared_by > domain) {
      cache.size = machine.line * std::round(cache.size / machine.line * domain / cache.shared_by);
      cache.shared_by = domain;
    }
    cache.victim = machine.caches.size() >= 2 && !found.inclusive;
    machine.caches.push_back(cache);
  }
  return machine;
}

StreamingLoop several_of(StreamingLoop mix) {
  const int copies = 8 / mix.arrays();
  for (int* count : {&mix.loads, &mix.updates, &mix.stores}) *count *= copies;
  return mix;
}

int straining_bits(const SyntheticLoop& loop) {
  int bytes = 0;
  if (const auto* const arithmetic = std::get_if<ArithmeticLoop>(&loop)) bytes = arithmetic->vector_bytes;
  if (const auto* const stream = std::get_if<StreamingLoop>(&loop))
    bytes = stream->padding > 0 || stream->vector_bytes > 32 ? stream->vector_bytes : 0;
  return bytes >= 32 ? 8 * bytes : 0;
}

std::vector<Experiment> experiments_for(const Machine& outline, bool has_fma) {
  ExperimentList experiments(outline);
  experiments.add_peaks(has_fma);
  experiments.add_mixes();
  experiments.add_capacities();
  experiments.add_refinements();
  experiments.add_teams();
  std::ranges::stable_sort(experiments.list, {}, [](const auto& one) { return straining_bits(one.loop); });
  return std::move(experiments.list);
}

}  // namespace cyclecast
