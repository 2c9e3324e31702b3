// The same input on a changed machine, or with another team.
#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/advice/limits.hpp"
#include "engine/predict/plan_traffic.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

// A team that is this much slower is as good.
constexpr double negligible_loss = 1.03;

Seconds seconds_on(const Baseline& baseline, const Machine& machine, const Conditions& conditions) {
  return seconds_of(evaluate(baseline.plan, machine, conditions, Detail::times));
}

template <class Rate>
void double_rates(ByMix<Rate>& rates) {
  for (Rate* rate : {&rates.load, &rates.triad, &rates.copy, &rates.update, &rates.non_temporal}) *rate *= 2;
}

void double_clock(Machine& machine) {
  if (machine.memory.measured_at.value == 0) machine.memory.measured_at = machine.clock;
  machine.clock *= 2;
  machine.all_core_clock *= 2;
}

void double_memory_bandwidth(Machine& machine) {
  Memory& memory = machine.memory;
  for (auto* rates : {&memory.bandwidth, &memory.one_core, &memory.cache_group}) double_rates(*rates);
  memory.unbalanced *= 2;
  memory.remote *= 2;
}

void double_bandwidth(Cache& cache) {
  for (BytesPerCycle* rate : {&cache.bandwidth, &cache.write_bandwidth, &cache.shared_bandwidth}) *rate *= 2;
  double_rates(cache.one_core);
}

// The new cores bring their private caches, and share the others.
void double_cores(Machine& machine) {
  machine.topology.cores_per_socket *= 2;
  for (Cache& cache : machine.caches) {
    if (cache.shared_by > 1) cache.shared_by *= 2;
  }
}

Bytes memory_traffic(const std::vector<Traffic>& loops) {
  Bytes sum;
  for (const Traffic& traffic : loops) sum += traffic.back().in() + traffic.back().out();
  return sum;
}

// Twice the arithmetic stays fed if the traffic halves (Kung, ISCA 1986).
void add_restoring_cache(Balance& balance, const Baseline& baseline) {
  constexpr double step = 1.19, largest_growth = 1e9;
  const Machine& machine = baseline.machine;
  Conditions conditions = baseline.conditions.team;
  conditions.cache_model = CacheModel::analytic;
  const PlanTraffic traffic(baseline.plan, machine, conditions);
  const Bytes today = memory_traffic(traffic.as_asked());
  Hierarchy hierarchy = hierarchy_of(machine, conditions.team);
  const auto traffic_at = [&](double growth) {
    hierarchy.caches.back().capacity = machine.caches.back().size * machine.caches.back().usable * growth;
    return memory_traffic(traffic.on(hierarchy));
  };
  double growth = step;
  while (growth < largest_growth && traffic_at(growth) > 0.52 * today) growth *= step;
  const std::string& cache = machine.caches.back().name;
  balance.sentence += " With twice the cores or twice the clock, ";
  if (growth >= largest_growth || traffic_at(1.5 * growth) < 0.01 * today) {
    balance.sentence +=
        fmt::format("no {} short of one that holds all the data would restore today's balance.", cache);
    return;
  }
  balance.restoring_cache = machine.caches.back().size * growth;
  balance.sentence +=
      fmt::format("an {} of {} instead of {} would halve the traffic and restore today's balance.", cache,
                  readable(*balance.restoring_cache), readable(machine.caches.back().size));
}

void propose_first_touch(const Baseline& baseline, Advice& advice) {
  Conditions other = baseline.conditions.team;
  const bool serial = other.team.first_touch == FirstTouch::serial;
  other.team.first_touch = serial ? FirstTouch::parallel : FirstTouch::serial;
  const double ratio = baseline.seconds.team / seconds_on(baseline, baseline.machine, other);
  if (!serial && 1 / ratio >= worthwhile_gain) {
    advice.assumptions.push_back(
        fmt::format("the arrays get a parallel first touch; if one thread initialises them, {} cores take "
                    "{:.2f} times as long (--first-touch serial)",
                    other.team.cores, 1 / ratio));
  }
  if (!serial || ratio < worthwhile_gain) return;
  advice.changes.push_back(
      {{.kind = ChangeKind::first_touch,
        .action = "Initialise the arrays in parallel, with the same schedule as the kernels.",
        .reason = "A page lies in the NUMA domain of the thread that first touches it, so one domain's "
                  "memory now serves all cores."},
       {1, ratio},
       {1, ratio}});
}

void propose_fewer_cores(const Baseline& baseline, Advice& advice) {
  const int team = baseline.conditions.team.team.cores;
  Conditions fewer = baseline.conditions.team;
  fewer.cache_model = CacheModel::analytic;
  const Seconds all = seconds_on(baseline, baseline.machine, fewer);
  const bool has_domains = baseline.machine.topology.domains() > 1;
  if (has_domains) fewer.team.placement = Placement::spread;
  std::vector<Seconds> times;
  for (fewer.team.cores = 1; fewer.team.cores <= 0.8 * team; ++fewer.team.cores) {
    times.push_back(seconds_on(baseline, baseline.machine, fewer));
  }
  if (times.empty()) return;
  const Seconds good = negligible_loss * std::min(all, std::ranges::min(times));
  const auto enough = std::ranges::find_if(times, [&](Seconds time) { return time <= good; });
  if (enough == times.end()) return;
  const int cores = enough - times.begin() + 1;
  const LoopPrediction& slowest =
      *std::ranges::max_element(baseline.predictions.team.loops, {}, &LoopPrediction::seconds);
  const char* reason =
      !slowest.work.parallel               ? "Most of the time is in serial loops."
      : slowest.bound == "synchronisation" ? "Starting and joining more threads costs more than they save."
      : all / *enough > worthwhile_gain
          ? "They saturate the bandwidth, and each has more of the shared cache."
      : slowest.bound == "memory" ? "They saturate the memory bandwidth; the others only wait."
                                  : "More cores find no more work or bandwidth.";
  const Gain gain{1, all / *enough};
  advice.changes.push_back(
      {{.kind = ChangeKind::fewer_cores,
        .action = fmt::format("Use {} of the {} cores{}, and leave the rest to other work.", cores, team,
                              has_domains && cores > 1 ? ", spread over the NUMA domains" : ""),
        .reason = reason},
       gain,
       gain});
}

}  // namespace

std::vector<Upgrade> upgrades_of(const Baseline& baseline) {
  std::vector<Upgrade> upgrades;
  const auto add = [&](std::string resource, const std::function<void(Machine&)>& change) {
    Machine machine = baseline.machine;
    change(machine);
    Conditions team = baseline.conditions.team;
    team.team.cores *= machine.topology.cores() / baseline.machine.topology.cores();
    upgrades.push_back(
        {std::move(resource),
         {baseline.seconds.one_core / seconds_on(baseline, machine, baseline.conditions.one_core),
          baseline.seconds.team / seconds_on(baseline, machine, team)}});
  };
  add("clock", double_clock);
  add("cores", double_cores);
  add("memory bandwidth", double_memory_bandwidth);
  for (std::size_t level = 0; level < baseline.machine.caches.size(); ++level) {
    const std::string& name = baseline.machine.caches[level].name;
    if (level > 0)
      add(name + " bandwidth", [&](Machine& machine) { double_bandwidth(machine.caches[level]); });
    add(name + " size", [&](Machine& machine) { machine.caches[level].size *= 2; });
  }
  std::ranges::stable_sort(upgrades, std::greater(), [](const Upgrade& each) { return larger(each.gain); });
  return upgrades;
}

Balance balance_of(const Baseline& baseline) {
  const auto& loops = baseline.predictions.team.loops;
  const int element_bytes = std::ranges::max_element(loops, {}, &LoopPrediction::seconds)->work.element_bytes;
  const Ceilings roofs = ceilings(baseline.machine, baseline.conditions.team.team, element_bytes);
  Balance balance{std::ranges::max(roofs.compute, {}, &ComputeCeiling::rate).rate /
                  std::ranges::find(roofs.bandwidth, "MEM", &BandwidthCeiling::name)->rate};
  Flops flops;
  Bytes moved;
  for (const LoopPrediction& loop : loops) {
    if (!loop.runs()) continue;
    flops += loop.work.flops * loop.work.iterations;
    moved += loop.traffic.back().in() + loop.traffic.back().out();
  }
  balance.sentence =
      fmt::format("The machine's balance is {:.3g} flops per byte from memory", balance.machine.value);
  if (moved.value <= 0) {
    balance.sentence += "; this input stays in the caches.";
    return balance;
  }
  balance.input = flops / moved;
  balance.sentence += fmt::format(", and this input's intensity is {:.3g}.", balance.input->value);
  if (*balance.input >= 2 * balance.machine) {
    balance.sentence += " Memory would also keep up with twice the cores or twice the clock.";
  } else {
    add_restoring_cache(balance, baseline);
  }
  return balance;
}

void propose_team_changes(const Baseline& baseline, Advice& advice) {
  propose_first_touch(baseline, advice);
  propose_fewer_cores(baseline, advice);
}

}  // namespace cyclecast
