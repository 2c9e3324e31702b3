#include "validation/calibration/fit.hpp"

#include <algorithm>
#include <functional>
#include <optional>

#include "validation/calibration/link_fit.hpp"
#include "validation/calibration/observation.hpp"

namespace cyclecast {
namespace {

// A difference smaller than this share is taken for noise (a judgement).
constexpr double least_effect = 0.1;

// The best vector width's reading of this mix on so many cores.
std::optional<TimedProbe> fastest(const std::vector<TimedProbe>& readings, StreamingLoop mix, int cores = 1) {
  std::optional<TimedProbe> best;
  for (const TimedProbe& reading : readings) {
    mix.vector_bytes = reading.stream().vector_bytes;
    if (reading.stream() == mix && reading.cores == cores && (!best || reading.cycles < best->cycles))
      best = reading;
  }
  return best;
}

// From memory, the widths differ by what the prefetchers make of them, and a user's loop may have any.
std::optional<TimedProbe> mean_of_widths(std::vector<TimedProbe> readings, const StreamingLoop& mix,
                                         int cores) {
  std::optional<TimedProbe> mean = fastest(readings, mix, cores);
  if (!mean) return mean;
  std::erase_if(readings, [&](const TimedProbe& reading) { return !fastest({reading}, mix, cores); });
  mean->cycles = {};
  for (const TimedProbe& reading : readings)
    mean->cycles += reading.cycles / static_cast<double>(readings.size());
  return mean;
}

std::vector<double> steps_of(double step, double last) {
  std::vector<double> values;
  for (int i = 0; i * step <= last * (1 + 1e-9); ++i) values.push_back(i * step);
  return values;
}

class MachineFitter {
 public:
  MachineFitter(Machine& machine, const Recording& recording)
      : machine_(machine), recording_(recording), memory_(machine.caches.size()) {}

  void fit_clocks_and_peaks() {
    machine_.clock = recording_.clock;
    machine_.spreads["clock"] = recording_.clock_spread;
    for (const TimedProbe& reading : recording_.of(Purpose::peak)) {
      if (reading.cores > 1) continue;
      const auto& loop = std::get<ArithmeticLoop>(reading.loop);
      if (const double share = reading.clock / machine_.clock;
          loop.vector_bytes >= 32 && share < same_clock) {
        double& known = loop.vector_bytes > 32 ? machine_.clock_share_512 : machine_.clock_share_256;
        known = std::min(known, share);
      }
      Peak& peak = loop.element_bytes == 8 ? machine_.peak_double : machine_.peak_single;
      FlopsPerCycle& rate = loop.kind == Arithmetic::chain            ? peak.chain
                            : loop.kind == Arithmetic::fma            ? peak.fma
                            : loop.kind == Arithmetic::fma_and_add    ? peak.fma_and_add
                            : loop.vector_bytes == loop.element_bytes ? peak.scalar
                                                                      : peak.simd;
      rate = std::max(rate, Flops(arithmetic_per_repeat * loop.flops_per_instruction()) / reading.cycles);
    }
    for (Peak* peak : {&machine_.peak_double, &machine_.peak_single}) {
      if (peak->fma_and_add < peak->fma * (1 + least_effect)) peak->fma_and_add = {};
    }
    for (const TimedProbe& reading : recording_.of(Purpose::peak)) {
      const Hertz clock = reading.clock / machine_.clock_share(straining_bits(reading.loop));
      if (reading.cores > 1 && clock < same_clock * machine_.clock) machine_.all_core_clock = clock;
    }
  }

  void fit_first_level() {
    const auto readings = recording_.of(Purpose::mix, 0);
    const Cycles load = fastest(readings, load_stream)->cycles,
                 store = fastest(readings, store_stream)->cycles;
    Cache& cache = machine_.caches.front();
    cache.bandwidth = machine_.line / load;
    cache.write_bandwidth = machine_.line / store;
    const Cycles midway = (std::max(load, store) + load + store) / 2;
    cache.duplex = fastest(readings, copy_stream)->cycles < midway ? Duplex::full : Duplex::half;

    for (const TimedProbe& reading : recording_.of(Purpose::misaligned)) {
      const bool loads = reading.stream().loads > 0;
      // One access in each line crosses into the next.
      (loads ? machine_.refinements.split_load : machine_.refinements.split_store) =
          std::max(Cycles{}, reading.cycles - (loads ? load : store));
    }
  }

  void fit_cache_bandwidths() {
    for (std::size_t level = 1; level < memory_; ++level) {
      Cache& cache = machine_.caches[level];
      const auto readings = recording_.of(Purpose::mix, level);
      cache.one_core = by_mix(readings, 1, 0, "caches." + cache.name + ".one_core");
      for (const TimedProbe& team : recording_.of(Purpose::team, level)) {
        // Cores that do not slow each other show no limit. All of a team are seldom undisturbed at once.
        constexpr double least_slowdown = 1.25;
        if (team.cycles < fastest(readings, load_stream)->cycles * least_slowdown) continue;
        const LinkTraffic moved = stream_traffic(machine_, team.stream(), level)[level - 1];
        cache.shared_bandwidth = (moved.in() + moved.out()) * team.cores / team.cycles;
      }
    }
  }

  // A cache counts as full where a read stream takes halfway between its time and that of the next level.
  void fit_capacities() {
    for (std::size_t level = 0; level < memory_; ++level) {
      TimedProbe last = *fastest(recording_.of(Purpose::mix, level), load_stream);
      const Cycles halfway =
          (last.cycles + fastest(recording_.of(Purpose::mix, level + 1), load_stream)->cycles) / 2;
      Cache& cache = machine_.caches[level];
      for (const TimedProbe& reading : recording_.of(Purpose::capacity, level)) {
        if (reading.cycles > halfway && halfway > last.cycles) {
          const double way = (halfway - last.cycles) / (reading.cycles - last.cycles);
          cache.usable = std::clamp(
              (last.footprint + way * (reading.footprint - last.footprint)) / cache.size, 0.01, 1.0);
          machine_.spreads["caches." + cache.name + ".usable"] = reading.spread;
          break;
        }
        last = reading;
      }
    }
  }

  void fit_memory() {
    Memory& memory = machine_.memory;
    const auto alone = recording_.of(Purpose::mix, memory_), teams = recording_.of(Purpose::team, memory_);
    const int domain = machine_.topology.cores_per_domain(), group = machine_.caches.back().shared_by;
    const auto& saturating = domain > 1 ? teams : alone;
    memory.evasion_saturated = evasion(saturating, domain);
    memory.evasion_one_core = std::min(evasion(alone, 1), memory.evasion_saturated);
    memory.bandwidth = per_second(by_mix(saturating, domain, memory.evasion_saturated, "memory.bandwidth"));
    if (group > 1 && group < domain) {
      memory.cache_group = per_second(by_mix(teams, group, memory.evasion_one_core, "memory.cache_group"));
    }
    for (const TimedProbe& reading : recording_.of(Purpose::remote))
      memory.remote = read_rate(reading, "memory.remote");
    for (const TimedProbe& reading : recording_.of(Purpose::unbalanced)) {
      memory.unbalanced = read_rate(reading, "memory.unbalanced");
    }
    memory.one_core = per_second(by_mix(alone, 1, memory.evasion_one_core, "memory.one_core"));
    const double like_last_cache = machine_.caches.back().overlap ? 1 : 0;
    std::vector<TimedProbe> streams = recording_.of(Purpose::few_streams);
    streams.insert(streams.end(), alone.begin(), alone.end());
    choose("memory.overlap", streams, {like_last_cache, 1 - like_last_cache}, [&](double overlap) {
      memory.overlap = overlap != 0;
      choose("refinements.stream_gain", recording_.of(Purpose::few_streams), steps_of(0.01, 0.6),
             [&](double gain) { machine_.refinements.stream_gain = gain; });
    });

    std::vector<TimedProbe> reading_teams = teams;
    std::erase_if(reading_teams,
                  [](const TimedProbe& r) { return r.stream().loads != 1 || r.stream().arrays() != 1; });
    auto knees = steps_of(0.05, 1);
    knees.insert(knees.begin(), memory.knee);
    choose("memory.knee", reading_teams, knees, [&](double knee) { memory.knee = knee; });
  }

  void fit_latencies() {
    for (const TimedProbe& reading : recording_.of(Purpose::latency)) {
      const Cycles latency = reading.cycles - Cycles{1};
      if (reading.level < memory_) {
        machine_.caches[reading.level].latency = latency;
        continue;
      }
      machine_.memory.latency = latency / machine_.clock;
      machine_.spreads["memory.latency"] = reading.spread;
      machine_.refinements.outstanding_misses =
          std::max(1.0, latency / recording_.of(Purpose::random_lines).front().cycles);
    }
  }

  void fit_refinements() {
    Refinements& terms = machine_.refinements;
    std::vector<TimedProbe> alone, teams;
    for (const TimedProbe& reading : recording_.of(Purpose::many_streams))
      (reading.cores == 1 ? alone : teams).push_back(reading);
    if (const double slowdown = plateau_of(alone); slowdown > 1 + least_effect)
      terms.many_streams_slowdown = slowdown;
    choose("refinements.prefetch_streams", alone, steps_of(1, 64),
           [&](double streams) { terms.prefetch_streams = static_cast<int>(streams); });
    choose("refinements.stream_loss", teams, steps_of(0.002, 0.1),
           [&](double loss) { terms.stream_loss = loss; });
    choose("refinements.prefetch_start_up", recording_.of(Purpose::short_runs), steps_of(64, 8192),
           [&](double bytes) { terms.prefetch_start_up = {bytes}; });
    for (const TimedProbe& reading : recording_.of(Purpose::crowded)) terms.crowded_miss = reading.cycles;
    fit_overlap();
    choose("refinements.mixed_miss_stall", recording_.of(Purpose::stencil), steps_of(0.1, 40),
           [&](double cycles) { terms.mixed_miss_stall = {cycles}; });
  }

 private:
  void fit_overlap() {
    Refinements& terms = machine_.refinements;
    choose("refinements.overlap_loss", recording_.of(Purpose::padded, memory_), steps_of(0.01, 1),
           [&](double loss) { terms.overlap_loss = loss; });
    for (std::size_t level = 1; level < memory_; ++level) {
      Cache& cache = machine_.caches[level];
      choose("caches." + cache.name + ".fill_loss", recording_.of(Purpose::reloaded, level),
             steps_of(0.01, 1), [&](double loss) { cache.fill_loss = loss; });
      choose("caches." + cache.name + ".overlap_loss", recording_.of(Purpose::padded, level),
             steps_of(0.01, 1), [&](double loss) { cache.overlap_loss = loss; });
    }
  }

  // How many times as long as predicted the two readings with the most streams took.
  [[nodiscard]] double plateau_of(const std::vector<TimedProbe>& readings) const {
    const auto observed = observations(machine_, recording_, {readings.end() - 2, readings.end()});
    return 2 / (2 + observed[0].error(machine_) + observed[1].error(machine_));
  }

  // Sets the value with the smallest residual. The first stands unless another is clearly better.
  void choose(const std::string& name, const std::vector<TimedProbe>& readings,
              const std::vector<double>& values, const std::function<void(double)>& set) {
    constexpr double least_evidence = 0.002;  // Of residual; a judgement.
    if (readings.empty()) return;
    const auto observed = observations(machine_, recording_, readings);
    std::vector<double> scores;
    for (const double value : values) {
      set(value);
      scores.push_back(residual(machine_, observed) + (scores.empty() ? 0 : least_evidence));
    }
    set(values[std::ranges::min_element(scores) - scores.begin()]);
    machine_.residuals[name] = residual(machine_, observed);
  }

  ByMix<BytesPerCycle> by_mix(const std::vector<TimedProbe>& readings, int cores, double evaded,
                              const std::string& name) {
    const auto rate = [&](const StreamingLoop& mix, const char* key) -> BytesPerCycle {
      const bool in_memory = readings.front().level == memory_;
      auto reading = in_memory ? mean_of_widths(readings, mix, cores) : fastest(readings, mix, cores);
      if (!reading) return {};
      if (const auto several = fastest(readings, several_of(mix), cores)) {
        const Cycles each = several->cycles * mix.arrays() / several->stream().arrays();
        if (each < reading->cycles * (1 - least_effect)) reading->cycles = each;
      }
      machine_.spreads[name + "." + key] = reading->spread;
      const LinkTraffic moved = stream_traffic(machine_, mix, reading->level)[reading->level - 1];
      return (moved.in() - evaded * moved.allocated + moved.out() - moved.evicted) * cores / reading->cycles;
    };
    return {rate(load_stream, "load"), rate(triad_stream, "triad"), rate(copy_stream, "copy"),
            rate(update_stream, "update"), rate(non_temporal_stream, "non_temporal")};
  }

  [[nodiscard]] ByMix<BytesPerSecond> per_second(const ByMix<BytesPerCycle>& rates) const {
    const Hertz clock = machine_.clock;
    return {rates.load * clock, rates.triad * clock, rates.copy * clock, rates.update * clock,
            rates.non_temporal * clock};
  }

  BytesPerSecond read_rate(const TimedProbe& reading, const std::string& name) {
    machine_.spreads[name] = reading.spread;
    return machine_.line * reading.cores / reading.cycles * machine_.clock;
  }

  // Storing moves as many lines as updating, unless it evades write-allocates.
  [[nodiscard]] double evasion(const std::vector<TimedProbe>& readings, int cores) const {
    const double saved =
        1 - fastest(readings, store_stream, cores)->cycles / fastest(readings, update_stream, cores)->cycles;
    return saved < least_effect || !machine_.caches.back().write_allocate ? 0 : std::min(1.0, 2 * saved);
  }

  Machine& machine_;
  const Recording& recording_;
  std::size_t memory_;
};

}  // namespace

Machine fitted(Machine outline, const Recording& recording) {
  MachineFitter fitter(outline, recording);
  fitter.fit_clocks_and_peaks();
  fitter.fit_first_level();
  fit_cache_links(outline, recording);
  fitter.fit_cache_bandwidths();
  fitter.fit_capacities();
  fitter.fit_memory();
  fitter.fit_latencies();
  fitter.fit_refinements();
  return outline;
}

}  // namespace cyclecast
