#include "engine/report/offload_report.hpp"
#include "engine/report/prediction_json.hpp"

namespace cyclecast {
namespace {

Json device_kernel_json(const DeviceKernel& kernel) {
  return {{"name", kernel.name},
          {"seconds", kernel.seconds},
          {"seconds_range", range_json(kernel.range)},
          {"launches", count_json(kernel.launches)},
          {"bound", kernel.bound},
          {"memory_bytes", kernel.bytes}};
}

Json transfer_json(const Transfer& transfer) {
  constexpr std::array causes{"region", "update", "host-loop", "once"};
  return {{"array", transfer.array},
          {"to", transfer.to_device ? "device" : "host"},
          {"bytes", transfer.bytes},
          {"times", count_json(transfer.times)},
          {"cause", causes[int(transfer.cause)]},
          {"line", transfer.place.line > 0 ? Json(transfer.place.line) : Json()}};
}

}  // namespace

Json offload_json(const OffloadPrediction& offload) {
  const DeviceTime& time = offload.time;
  Json json{
      {"device", offload.device}, {"validated", offload.validated}, {"directed", offload.placed.is_directed}};
  const auto add = [&](const std::string& name, Seconds seconds, const Ends<Seconds>& range) {
    json[name] = seconds;
    json[name + "_range"] = range_json(range);
  };
  add("seconds", time.resident, offload.range);
  add("kernel_seconds", time.kernels, offload.kernels_range);
  add("launch_seconds", time.launches, offload.launches_range);
  add("result_seconds", time.results, offload.results_range);
  add("copy_seconds", time.transfers, offload.transfers_range);
  add("serial_seconds", time.on_host, offload.host_part_range);
  add("seconds_with_copies", time.copied, offload.copied_range);
  json.update(
      {{"launches", count_json(offload.launches)},
       {"bottleneck", time.bottleneck},
       {"fits", time.fits},
       {"host_cores", offload.host_cores},
       {"host_seconds", offload.host},
       {"speed_up", offload.speed_up},
       {"speed_up_range", range_json(offload.speed_up_range)},
       {"break_even",
        offload.size.empty() ? Json() : Json{{"size", offload.size}, {"value", or_null(offload.pays_from)}}},
       {"verdict", offload_verdict(offload)},
       {"kernels", array_of(offload.kernels, device_kernel_json)},
       {"copies", array_of(offload.placed.work.transfers, transfer_json)}});
  return json;
}

}  // namespace cyclecast
