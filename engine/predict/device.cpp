#include "engine/predict/device.hpp"

#include <algorithm>

#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

// No maker states it; a judgement, with so many ways that conflicts hardly count.
constexpr int device_cache_ways = 16;

struct HostTime {
  int cores = 1;
  Seconds total, serial;
};

// Forks grow with the team, so the whole machine need not be fastest. Empty if a team has no total.
std::optional<HostTime> fastest_host(const Plan& plan, const Machine& machine, Conditions conditions) {
  const Topology& topology = machine.topology;
  std::vector<int> teams{topology.cores_per_domain(), topology.cores_per_socket, topology.cores()};
  for (int cores = 1; cores < topology.cores(); cores *= 2) teams.push_back(cores);
  std::ranges::sort(teams);
  teams.erase(std::ranges::unique(teams).begin(), teams.end());
  std::optional<HostTime> fastest;
  for (const int cores : teams) {
    conditions.team.cores = cores;
    const Prediction prediction = evaluate(plan, machine, conditions);
    const std::optional<Seconds> total = prediction.total.seconds;
    if (!total) return {};
    if (fastest && fastest->total <= *total) continue;
    fastest = {cores, *total};
    for (const LoopPrediction& loop : prediction.loops) {
      if (!loop.result->core.work.parallel) fastest->serial += loop.seconds();
    }
  }
  return fastest;
}

DeviceLoop device_loop(const CoreWork& core, const LinkTraffic& moved) {
  const LoopWork& loop = core.work;
  DeviceLoop device{.flops = loop.flops * loop.iterations,
                    .bytes = moved.loaded + moved.out(),  // Whole lines are written at once: no allocation.
                    .element_bytes = loop.element_bytes,
                    .launches = std::max(loop.forks, loop.barriers)};
  if (!core.steady) return device;
  const MachineVersion& steady = *core.steady;
  const double trips = (loop.iterations / steady.iterations).value;
  const std::vector<double>& shares = steady.time->block_shares;
  for (const Instruction& instruction : steady.instructions()) {
    const double runs = trips * (instruction.block < std::ssize(shares) ? shares[instruction.block] : 1);
    device.divides += runs * (instruction.operations.divides + instruction.operations.roots);
    if (!instruction.callee.empty()) device.calls += runs;
  }
  return device;
}

DeviceWork device_work(const Plan& plan, const Machine& machine, const Conditions& conditions) {
  const Bytes cache = std::max(machine.accelerator->cache, device_cache_ways * machine.line);
  const auto traffic =
      PlanTraffic(plan, machine, conditions)
          .on({.line = machine.line, .caches = {{.capacity = cache, .ways = device_cache_ways}}});
  DeviceWork work;
  for (std::size_t i = 0; i < plan.loops.size(); ++i) {
    const PlannedLoop& loop = plan.loops[i];
    if (loop.runs() && loop.core->work.parallel)
      work.loops.push_back(device_loop(*loop.core, traffic[i].front()));
  }
  for (std::size_t call = 0; call < plan.calls.size(); ++call) {
    const Kernel* kernel = plan.program->callee(call).kernel();
    if (kernel != nullptr && kernel->result.bytes > 0)
      work.results += static_cast<double>(plan.calls[call].count);
  }
  for (const Pass& pass : plan.passes) {
    for (const auto& [first, end] : touched_ranges(pass.nests)) {
      if (end <= first) continue;
      ++work.arrays;
      work.footprint += Bytes{static_cast<double>(end - first)};
    }
  }
  return work;
}

std::optional<OffloadPrediction> offload_at(const Plan& plan, const Machine& machine,
                                            const Conditions& conditions) {
  const auto host = fastest_host(plan, machine, conditions);
  if (!host) return {};
  DeviceWork work = device_work(plan, machine, conditions);
  work.on_host = host->serial;
  OffloadPrediction offload{.device = machine.accelerator->name,
                            .time = device_time(*machine.accelerator, work),
                            .host_cores = host->cores,
                            .host = host->total};
  for (const DeviceLoop& loop : work.loops) offload.launches += loop.launches;
  offload.speed_up = offload.time.resident.value > 0 ? host->total / offload.time.resident : 1;
  return offload;
}

class BreakEven {
 public:
  BreakEven(const Machine& machine, const Conditions& conditions, const Planner& planner)
      : machine_(machine), conditions_(conditions), planner_(planner) {}

  // The size that grows the arrays most, if any does.
  [[nodiscard]] std::string main_size(const Plan& plan) const {
    std::string main;
    Bytes most = device_work(plan, machine_, conditions_).footprint * least_growth;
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

  // The last value before which the host wins, searching from `value`.
  [[nodiscard]] std::optional<std::int64_t> from(const std::string& size, std::int64_t value) const {
    std::int64_t loses = value, pays = value;
    auto gain = speed_up(size, value);
    while (!gain && pays > 1) gain = speed_up(size, loses = pays /= 2);
    while (gain && *gain <= 1 && pays < largest_size) gain = speed_up(size, pays = 2 * (loses = pays));
    if (!gain || *gain <= 1) return {};
    while (loses > 0 && speed_up(size, loses).value_or(0) > 1) loses = (pays = loses) / 2;
    while (pays - loses > std::max<std::int64_t>(1, pays / resolution)) {
      const std::int64_t middle = loses + (pays - loses) / 2;
      (speed_up(size, middle).value_or(0) > 1 ? pays : loses) = middle;
    }
    return pays;
  }

 private:
  static constexpr std::int64_t largest_size = std::int64_t{1} << 36;  // No device holds that many doubles.
  static constexpr std::int64_t resolution = 20;  // A twentieth: finer than the model is right.
  static constexpr double least_growth = 1.2;     // A judgement: a size that doubles for less is a halo's.

  [[nodiscard]] std::optional<Plan> plan_at(const std::string& size, std::int64_t value) const {
    Conditions changed = conditions_;
    changed.sizes[size] = static_cast<double>(value);
    try {
      Plan plan = planner_.plan(machine_, changed);
      if (evaluate(plan, machine_, changed).total.seconds) return plan;
    } catch (const InputError&) {
      return {};  // The input does not take this value.
    }
    return {};
  }

  // Empty where the input cannot be modelled or does not fit the device.
  [[nodiscard]] std::optional<double> speed_up(const std::string& size, std::int64_t value) const {
    const auto plan = plan_at(size, value);
    if (!plan) return {};
    const auto offload = offload_at(*plan, machine_, conditions_);
    return offload && offload->time.fits ? std::optional(offload->speed_up) : std::nullopt;
  }

  const Machine& machine_;
  const Conditions& conditions_;
  const Planner& planner_;
};

}  // namespace

std::optional<OffloadPrediction> offload_of(const PlanTraffic& traffic, const Planner* planner) {
  if (!traffic.machine.accelerator) return {};
  const Conditions conditions = unsimulated(traffic.conditions);
  auto offload = offload_at(traffic.plan, traffic.machine, conditions);
  if (!offload || planner == nullptr) return offload;
  const BreakEven break_even(traffic.machine, conditions, *planner);
  offload->size = break_even.main_size(traffic.plan);
  if (!offload->size.empty())
    offload->pays_from = break_even.from(offload->size, traffic.plan.sizes.at(offload->size));
  return offload;
}

}  // namespace cyclecast
