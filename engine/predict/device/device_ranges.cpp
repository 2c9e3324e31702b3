#include "engine/predict/device/device_ranges.hpp"

#include <algorithm>
#include <utility>

namespace cyclecast {
namespace {

// Natural logarithms of factors. A port is more often slower than its model than faster.
struct Spread {
  double below = 0, above = 0;
};
constexpr Spread of_streams{0.12, 0.15}, of_other_kernels{0.25, 0.6}, of_queued_launches{0.1, 0.2},
    of_waits{0.35, 0.6}, of_transfers{0.15, 0.7},  // The link's rate is that of pinned memory.
    of_estimated_figures{0.15, 0.15};

enum class DevicePart { streams, other_kernels, queued_launches, waits, transfers, figures, cache };

Doubt doubt_about(DevicePart part) {
  constexpr std::size_t the_device = -1;  // No machine's or loop's number.
  return {Cause::model, int(part), the_device};
}

Uncertainty spread_of(Seconds time, DevicePart part, Spread spread, bool validated) {
  Uncertainty doubts(time);
  if (time.value <= 0) return doubts;
  doubts.add(doubt_about(part), spread.below, spread.above);
  if (!validated)
    doubts.add(doubt_about(DevicePart::figures), of_estimated_figures.below, of_estimated_figures.above);
  return doubts;
}

Uncertainty kernel_doubts(const OffloadPrediction& offload, std::size_t index, const Plan& plan,
                          const Accelerator& device) {
  DeviceLoop loop = offload.placed.work.loops[index];
  const DeviceLoopTime& time = offload.time.loops[index];
  const auto& share = plan.loops[offload.placed.loops[index]].core->device;
  const auto is_dense = [&](const ArrayRequest& request) {
    const auto is_alike = [&](const ArrayRequest& other) {
      return other.array == request.array && other.stores == request.stores;
    };
    return !request.is_indexed && request.sectors <= request.used &&
           std::ranges::count_if(share->requests, is_alike) == 1;
  };
  const bool streams =
      share && std::ranges::all_of(share->requests, is_dense) && loop.waits <= 1 && time.bound != "compute";
  Uncertainty doubts = spread_of(time.kernel, streams ? DevicePart::streams : DevicePart::other_kernels,
                                 streams ? of_streams : of_other_kernels, offload.validated);
  loop.bytes = offload.placed.crowded[index];
  if (const Seconds slower = device_time(device, {{loop}}).kernels; slower > time.kernel)
    doubts.add(doubt_about(DevicePart::cache), {time.kernel, slower});
  return doubts;
}

}  // namespace

void add_device_ranges(OffloadPrediction& offload, const Plan& plan, const Accelerator& device,
                       const Uncertainty& host_part, const Uncertainty& host) {
  const DeviceTime& time = offload.time;
  Uncertainty kernels, launches, results;
  std::map<std::string_view, Uncertainty> by_name;
  for (std::size_t index = 0; index < time.loops.size(); ++index) {
    const DeviceLoop& loop = offload.placed.work.loops[index];
    const bool waits = loop.launch == Launch::waited || loop.results > 0;
    const Uncertainty kernel = kernel_doubts(offload, index, plan, device),
                      launch = spread_of(time.loops[index].launches,
                                         waits ? DevicePart::waits : DevicePart::queued_launches,
                                         waits ? of_waits : of_queued_launches, offload.validated),
                      result = spread_of(time.loops[index].results, DevicePart::waits, of_waits,
                                         offload.validated);
    kernels.include(kernel);
    launches.include(launch);
    results.include(result);
    for (const Uncertainty* part : {&kernel, &launch, &result})
      by_name[plan.program->calls[plan.loops[offload.placed.loops[index]].site.call].name].include(*part);
  }
  for (DeviceKernel& kernel : offload.kernels) kernel.range = by_name[kernel.name].range();
  const auto copies = [&](Seconds seconds) {
    return spread_of(seconds, DevicePart::transfers, of_transfers, offload.validated);
  };
  Uncertainty all = copies(time.transfers);
  offload.transfers_range = all.range();
  offload.kernels_range = kernels.range();
  offload.launches_range = launches.range();
  offload.results_range = results.range();
  offload.host_part_range = host_part.range();
  for (const Uncertainty* part :
       {&std::as_const(kernels), &std::as_const(launches), &std::as_const(results), &host_part})
    all.include(*part);
  offload.range = Range(all);
  offload.speed_up_range = time.resident.value > 0 ? host.ratio_to(all) : Ends<double>{1, 1};
  all.include(copies(time.copied - time.resident));
  offload.copied_range = Range(all);
}

}  // namespace cyclecast
