#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/report/labels.hpp"
#include "engine/report/offload_report.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

std::string cause_text(const OffloadPrediction& offload) {
  const DeviceTime& time = offload.time;
  if (time.bottleneck == "launches") {
    return fmt::format(
        "its kernels are too small for their launches: {} of work, but {} to launch them and wait for their "
        "results",
        readable(time.kernels), readable(time.launches + time.results));
  }
  static const std::map<std::string, std::string> others{
      {"latency", "its threads are too few, or wait too often, to fill the device"},
      {"copies", "most of the time goes to copies between host and device"},
      {"serial loops", "most of the time goes to what stays on the host"},
      {"cache", "most of the time goes to requests to the device's cache"},
      {"memory", "most of the time goes to the device's memory"},
      {"compute", "most of the time goes to arithmetic"}};
  return others.contains(time.bottleneck) ? others.at(time.bottleneck)
                                          : "most of the time goes to " + time.bottleneck;
}

std::string break_even_text(const OffloadPrediction& offload) {
  if (offload.size.empty()) return {};
  if (!offload.pays_from)
    return fmt::format(" It pays at no value of {} that fits its memory.", offload.size);
  return fmt::format(" It pays from {} = {}.", offload.size, *offload.pays_from);
}

void write_device_kernels(std::ostream& out, std::vector<DeviceKernel> kernels) {
  constexpr std::size_t most_rows = 12;
  if (kernels.size() < 2) return;
  std::ranges::stable_sort(kernels, std::greater(), &DeviceKernel::seconds);
  kernels.resize(std::min(kernels.size(), most_rows));
  Table table("lrrrl", {"on the device", "launches", "time", "range", "bound by"});
  for (const DeviceKernel& kernel : kernels)
    table.add({kernel.name, grouped(kernel.launches), readable(kernel.seconds),
               spread_text(kernel.range, kernel.seconds), std::string(kernel.bound)});
  table.write(out << '\n', 2);
}

}  // namespace

std::string offload_verdict(const OffloadPrediction& offload) {
  if (offload.placed.loops.empty()) return "No loop would run on the device.";
  const bool faster = offload.speed_up >= 1, is_open = offload.speed_up_range.holds(1);
  return fmt::format("{} times {} than the host's best, {} on {}{}; {}.{}{}",
                     figure(faster ? offload.speed_up : 1 / offload.speed_up), faster ? "faster" : "slower",
                     readable(offload.host), counted(offload.host_cores, "core"),
                     is_open ? ", though the ranges overlap" : "", cause_text(offload),
                     offload.time.fits ? "" : " The arrays do not fit its memory.", break_even_text(offload));
}

void write_offload(std::ostream& out, const OffloadPrediction& offload, Style style) {
  const DeviceTime& time = offload.time;
  out << '\n'
      << style.strong(fmt::format("Offload to {}: {}", offload.device, readable(time.resident)))
      << fmt::format(", range {} to {} ({})\n", readable(offload.range.low), readable(offload.range.high),
                     offload.validated ? "validated on streaming kernels" : "not validated on this GPU");
  write_wrapped(out, "", offload_verdict(offload));
  Table table("lrr");
  const auto add = [&](const std::string& name, Seconds seconds, const Ends<Seconds>& range) {
    if (seconds.value > 0) table.add({name, readable(seconds), spread_text(range, seconds)});
  };
  Bytes copied;
  for (const Transfer& transfer : offload.placed.work.transfers) copied += transfer.times * transfer.bytes;
  add("kernels", time.kernels, offload.kernels_range);
  add(grouped(offload.launches) + (offload.launches == 1 ? " launch" : " launches"), time.launches,
      offload.launches_range);
  add("results that the host waits for", time.results, offload.results_range);
  add("copies of " + readable(copied), time.transfers, offload.transfers_range);
  add("left on the host", time.on_host, offload.host_part_range);
  if (time.copied > time.resident)
    add("total if the arrays were copied in and out each time", time.copied, offload.copied_range);
  table.write(out, 2);
  write_device_kernels(out, offload.kernels);
}

}  // namespace cyclecast
