#include "engine/predict/device/offload_prediction.hpp"

#include <algorithm>
#include <set>

#include "engine/machine/catalogue.hpp"
#include "engine/predict/device/device_ranges.hpp"
#include "engine/predict/device/diagnostics.hpp"
#include "engine/predict/prediction.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

Conditions on_cores(Conditions conditions, int cores) {
  conditions.team.cores = cores;
  return unsimulated(std::move(conditions));
}

// Forks grow with the team, so the whole machine need not be fastest. Empty if a team has no total.
std::optional<Prediction> fastest_host(const PlanTraffic& traffic) {
  const Topology& topology = traffic.machine.topology;
  const int ranks = traffic.conditions.team.ranks;
  std::set<int> teams{topology.cores_per_domain(), topology.cores_per_socket, topology.cores()};
  for (int cores = ranks; cores < topology.cores(); cores *= 2) teams.insert(cores);
  std::optional<Prediction> fastest;
  for (const int cores : teams) {
    if (cores % ranks != 0) continue;
    Prediction prediction =
        evaluate(PlanTraffic(traffic, traffic.machine, on_cores(traffic.conditions, cores)));
    if (!prediction.total.seconds) return {};
    if (!fastest || prediction.total.seconds < fastest->total.seconds) fastest = std::move(prediction);
  }
  return fastest;
}

std::vector<DeviceKernel> device_kernels(const OffloadPrediction& offload, const Plan& plan) {
  std::vector<DeviceKernel> kernels;
  std::vector<Seconds> longest;
  for (std::size_t index = 0; index < offload.placed.loops.size(); ++index) {
    const PlannedLoop& loop = plan.loops[offload.placed.loops[index]];
    const std::string& name = plan.program->calls[loop.site.call].name;
    const auto known = std::size_t(std::ranges::find(kernels, name, &DeviceKernel::name) - kernels.begin());
    DeviceKernel& kernel = known == kernels.size() ? kernels.emplace_back(name) : kernels[known];
    longest.resize(kernels.size());
    const DeviceLoopTime& time = offload.time.loops[index];
    kernel.seconds += time.total();
    kernel.launches += offload.placed.work.loops[index].launches;
    kernel.flops += loop.core->work.flops * loop.core->work.iterations;
    kernel.bytes += offload.placed.work.loops[index].bytes;
    if (time.total() >= longest[known])
      kernel.bound = time.kernel < time.launches + time.results ? "launches" : time.bound;
    longest[known] = std::max(longest[known], time.total());
  }
  return kernels;
}

void add_ranges_of_offload(OffloadPrediction& offload, const Prediction& host, const PlanTraffic& analysed) {
  const Conditions conditions = on_cores(analysed.conditions, host.cores);
  const Ranges ranges = ranges_of(host, PlanTraffic(analysed, analysed.machine, conditions), nullptr);
  Uncertainty part;
  for (const Range& extra : ranges.extras) part.include(extra.causes);
  for (int loop = 0; loop < std::ssize(ranges.loops); ++loop) {
    if (std::ranges::count(offload.placed.loops, loop) == 0) part.include(ranges.loops[loop].causes);
  }
  add_device_ranges(offload, analysed.plan, *analysed.machine.accelerator, part, ranges.total.causes);
}

std::optional<OffloadPrediction> offload_at(const PlanTraffic& traffic, bool with_ranges = false) {
  const auto host = fastest_host(traffic);
  if (!host) return {};
  const Machine& machine = traffic.machine;
  OffloadPrediction offload{.device = machine.accelerator->name,
                            .host_cores = host->cores,
                            .host = *host->total.seconds,
                            .validated = has_validated_accelerator(machine)};
  try {
    offload.placed = placed_work(traffic.plan, machine, traffic.conditions);
  } catch (const Unsupported&) {
    return {};  // Only the simulator could follow its addresses.
  }
  DeviceWork& work = offload.placed.work;
  for (const TimedExtra& extra : host->extras) work.on_host += extra.seconds;
  for (int loop = 0; loop < std::ssize(host->loops); ++loop) {
    if (std::ranges::count(offload.placed.loops, loop) == 0) work.on_host += host->loops[loop].seconds();
  }
  offload.time = device_time(*machine.accelerator, work);
  for (const DeviceLoop& loop : work.loops) offload.launches += loop.launches;
  offload.speed_up = offload.time.resident.value > 0 ? offload.host / offload.time.resident : 1;
  offload.kernels = device_kernels(offload, traffic.plan);
  if (with_ranges) add_ranges_of_offload(offload, *host, traffic);
  return offload;
}

Diagnostics assumptions_of(const OffloadPrediction& offload, const Plan& plan, const Machine& machine,
                           const Conditions& conditions) {
  Diagnostics assumptions;
  if (!offload.placed.is_directed) assumptions.push_back(says::port_supposed({}));
  if (!offload.placed.is_directed && !conditions.launch) assumptions.push_back(says::launches_queued({}));
  if (offload.placed.is_directed && (plan.program->run || plan.program->order == CallOrder::in_turn))
    assumptions.push_back(says::data_held_elsewhere({}));
  if (conditions.team.ranks > 1) assumptions.push_back(says::device_for_each_rank({}));
  if (provenance_of(machine, FigureGroup::accelerator).standing == Standing::estimated)
    assumptions.push_back(says::estimated_device({}, offload.device));
  return assumptions;
}

class BreakEven {
 public:
  BreakEven(const Machine& machine, const Conditions& conditions, const Planner& planner)
      : machine_(machine), conditions_(conditions), planner_(planner) {}

  // The size that grows the arrays most, if any does.
  [[nodiscard]] std::string main_size(const Plan& plan) const {
    std::string main;
    Bytes most = placed_work(plan, machine_, conditions_).work.footprint * least_growth;
    for (const auto& [size, value] : plan.sizes) {
      if (value < 1 || value > largest_size) continue;
      const auto doubled = plan_at(size, 2 * value);
      const Bytes footprint = doubled ? placed_work(*doubled, machine_, conditions_).work.footprint : Bytes{};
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
    const auto offload = offload_at(PlanTraffic(*plan, machine_, conditions_));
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
  auto offload = offload_at(traffic, true);
  if (offload) offload->diagnostics = assumptions_of(*offload, traffic.plan, traffic.machine, conditions);
  if (!offload || planner == nullptr) return offload;
  const BreakEven break_even(traffic.machine, conditions, *planner);
  offload->size = break_even.main_size(traffic.plan);
  if (!offload->size.empty())
    offload->pays_from = break_even.from(offload->size, traffic.plan.sizes.at(offload->size));
  return offload;
}

}  // namespace cyclecast
