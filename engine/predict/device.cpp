#include "engine/predict/device.hpp"

#include <algorithm>

#include "engine/predict/prediction.hpp"
#include "engine/predict/plan_traffic.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

struct HostTime {
  int cores = 1;
  Seconds total, serial;
};

// Forks grow with the team, so the whole machine need not be fastest.
HostTime fastest_host(const Plan& plan, const Machine& machine, Conditions conditions) {
  const Topology& topology = machine.topology;
  std::vector<int> teams{topology.cores_per_domain(), topology.cores_per_socket, topology.cores()};
  for (int cores = 1; cores < topology.cores(); cores *= 2) teams.push_back(cores);
  std::ranges::sort(teams);
  teams.erase(std::ranges::unique(teams).begin(), teams.end());
  std::optional<HostTime> fastest;
  for (const int cores : teams) {
    conditions.team.cores = cores;
    const Prediction prediction = evaluate(plan, machine, conditions, Detail::times);
    if (!prediction.seconds) throw Unsupported("a loop is not modelled at this size");
    if (fastest && fastest->total <= *prediction.seconds) continue;
    fastest = {cores, *prediction.seconds};
    for (const LoopPrediction& loop : prediction.loops) {
      if (!loop.work.parallel) fastest->serial += loop.seconds;
    }
  }
  return *fastest;
}

void add_slow_operations(DeviceLoop& device, const MachineVersion& steady, Iterations iterations) {
  const double trips = (iterations / steady.iterations).value;
  const std::vector<double>& shares = steady.time->block_shares;
  for (const Instruction& instruction : steady.instructions()) {
    const double runs = trips * (instruction.block < std::ssize(shares) ? shares[instruction.block] : 1);
    device.divides += runs * (instruction.operations.divides + instruction.operations.roots);
    if (!instruction.callee.empty()) device.calls += runs;
  }
}

DeviceWork device_work(const Plan& plan, const Machine& machine, const Conditions& conditions) {
  const Bytes cache = std::max(machine.accelerator->cache, 16 * machine.line);
  const auto traffic = PlanTraffic(plan, machine, conditions)
                           .on({.line = machine.line, .caches = {{.capacity = cache, .ways = 16}}});
  DeviceWork work;
  for (std::size_t i = 0; i < plan.loops.size(); ++i) {
    const LoopWork& loop = plan.loops[i].work;
    if (!loop.parallel || loop.iterations.value <= 0) continue;
    // Whole lines are written at once, so stores allocate nothing.
    const LinkTraffic& moved = traffic[i].front();
    work.loops.push_back({.flops = loop.flops * loop.iterations,
                          .bytes = moved.loaded + moved.out(),
                          .element_bytes = loop.element_bytes,
                          .launches = std::max(loop.forks, loop.barriers)});
    if (const auto& steady = plan.loops[i].steady)
      add_slow_operations(work.loops.back(), *steady, loop.iterations);
  }
  for (const PlannedCall& call : plan.calls) {
    if (call.returns_value) work.results += static_cast<double>(call.count);
  }
  for (const Pass& planned : plan.programs) {
    for (const auto& [first, end] : touched_ranges(planned.program)) {
      if (end <= first) continue;
      ++work.arrays;
      work.footprint += Bytes{static_cast<double>(end - first)};
    }
  }
  return work;
}

OffloadPrediction offload_of(const Plan& plan, const Machine& machine, const Conditions& conditions) {
  const HostTime host = fastest_host(plan, machine, conditions);
  DeviceWork work = device_work(plan, machine, conditions);
  work.on_host = host.serial;
  OffloadPrediction offload{.device = machine.accelerator->name,
                            .time = device_time(*machine.accelerator, work),
                            .host_cores = host.cores,
                            .host = host.total};
  for (const DeviceLoop& loop : work.loops) offload.launches += loop.launches;
  offload.speed_up = offload.time.resident.value > 0 ? host.total / offload.time.resident : 1;
  return offload;
}

class BreakEven {
 public:
  BreakEven(const Machine& machine, const Conditions& conditions, const Replan& replan)
      : machine_(machine), conditions_(conditions), replan_(replan) {}

  // The size that grows the arrays most, if any does.
  [[nodiscard]] std::string main_size(const Plan& plan) const {
    std::string main;
    Bytes most = device_work(plan, machine_, conditions_).footprint * 1.2;
    for (const auto& [size, value] : plan.sizes) {
      if (value < 1 || value > largest_size) continue;
      const auto doubled = plan_at(size, 2 * value);
      const Bytes footprint = doubled ? device_work(*doubled, machine_, conditions_).footprint : Bytes{};
      if (footprint <= most) continue;
      most = footprint;
      main = size;
    }
    return main;
  }

  // To within a twentieth: the last value before which the host wins, searching from `value`.
  [[nodiscard]] std::optional<std::int64_t> from(const std::string& size, std::int64_t value) const {
    std::int64_t loses = value, pays = value;
    auto gain = speed_up(size, value);
    while (!gain && pays > 1) gain = speed_up(size, loses = pays /= 2);
    while (gain && *gain <= 1 && pays < largest_size) gain = speed_up(size, pays = 2 * (loses = pays));
    if (!gain || *gain <= 1) return {};
    while (loses > 0 && speed_up(size, loses).value_or(0) > 1) loses = (pays = loses) / 2;
    while (pays - loses > std::max<std::int64_t>(1, pays / 20)) {
      const std::int64_t middle = loses + (pays - loses) / 2;
      (speed_up(size, middle).value_or(0) > 1 ? pays : loses) = middle;
    }
    return pays;
  }

 private:
  static constexpr std::int64_t largest_size = std::int64_t{1} << 36;

  [[nodiscard]] std::optional<Plan> plan_at(const std::string& size, std::int64_t value) const {
    Conditions changed = conditions_;
    changed.sizes[size] = static_cast<double>(value);
    try {
      Plan plan = replan_(changed);
      if (evaluate(plan, machine_, changed, Detail::times).seconds) return plan;
    } catch (const InputError&) {
      return {};  // The input does not take this value.
    }
    return {};
  }

  // Empty where the input cannot be modelled or does not fit the device.
  [[nodiscard]] std::optional<double> speed_up(const std::string& size, std::int64_t value) const {
    const auto plan = plan_at(size, value);
    if (!plan) return {};
    const OffloadPrediction offload = offload_of(*plan, machine_, conditions_);
    return offload.time.fits ? std::optional(offload.speed_up) : std::nullopt;
  }

  const Machine& machine_;
  const Conditions& conditions_;
  const Replan& replan_;
};

}  // namespace

void add_offload(Prediction& prediction, const Plan& plan, const Machine& machine, const Conditions& conditions,
                 const Replan& replan) {
  if (!machine.accelerator || !prediction.seconds || prediction.seconds->value <= 0) return;
  Conditions analytic = conditions;
  analytic.cache_model = CacheModel::analytic;
  OffloadPrediction offload = offload_of(plan, machine, analytic);
  const BreakEven break_even(machine, analytic, replan);
  offload.size = break_even.main_size(plan);
  if (!offload.size.empty()) offload.pays_from = break_even.from(offload.size, plan.sizes.at(offload.size));
  prediction.offload = std::move(offload);
}

}  // namespace cyclecast
