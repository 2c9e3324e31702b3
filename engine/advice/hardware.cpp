// The same input on a changed machine.
#include "engine/advice/limits.hpp"
#include "engine/predict/plan_traffic.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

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
  for (const Traffic& traffic : loops) sum += both_ways(traffic.back());
  return sum;
}

// Twice the arithmetic stays fed if the traffic halves (Kung, ISCA 1986).
void add_restoring_cache(Balance& balance, const Baseline& baseline) {
  constexpr double step = 1.19, largest_growth = 1e9;  // Four steps double a size.
  // Judgements: half the traffic, borders aside; and a cache is as good as one for all the data if next to no
  // traffic is left at a little more.
  constexpr double half = 0.52, next_to_none = 0.01, a_little_more = 1.5;
  const Machine& machine = baseline.machine;
  Conditions conditions = baseline.conditions.team;
  conditions.cache_model = CacheModel::analytic;
  const PlanTraffic traffic(baseline.traffic, machine, conditions);
  const Bytes today = memory_traffic(traffic.as_asked());
  Hierarchy hierarchy = hierarchy_of(machine, conditions.team);
  const auto traffic_at = [&](double growth) {
    hierarchy.caches.back().capacity = machine.caches.back().size * machine.caches.back().usable * growth;
    return memory_traffic(traffic.on(hierarchy));
  };
  double growth = step;
  while (growth < largest_growth && traffic_at(growth) > half * today) growth *= step;
  const std::string& cache = machine.caches.back().name;
  balance.sentence += " With twice the cores or twice the clock, ";
  if (growth >= largest_growth || traffic_at(a_little_more * growth) < next_to_none * today) {
    balance.sentence +=
        fmt::format("no {} short of one that holds all the data would restore today's balance.", cache);
    return;
  }
  balance.restoring_cache = machine.caches.back().size * growth;
  balance.sentence +=
      fmt::format("an {} of {} instead of {} would halve the traffic and restore today's balance.", cache,
                  readable(*balance.restoring_cache), readable(machine.caches.back().size));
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
         {baseline.seconds.one_core / baseline.seconds_on(machine, baseline.conditions.one_core),
          baseline.seconds.team / baseline.seconds_on(machine, team)}});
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
  const int element_bytes = baseline.slowest().core.work.element_bytes;
  const Ceilings roofs = ceilings(baseline.machine, baseline.conditions.team.team, element_bytes);
  Balance balance{std::ranges::max(roofs.compute, {}, &ComputeCeiling::rate).rate /
                  roofs.bandwidth[baseline.machine.caches.size()].rate};
  Flops flops;
  Bytes moved;
  for (const LoopPrediction& loop : baseline.predictions.team.loops) {
    if (!loop.runs()) continue;
    flops += loop.result->core.work.flops * loop.result->core.work.iterations;
    moved += both_ways(loop.result->traffic.back());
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

}  // namespace cyclecast
