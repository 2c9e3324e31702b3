#include "engine/report/labels.hpp"
#include "engine/report/prediction_json.hpp"
#include "validation/measurement/report.hpp"

namespace cyclecast {
namespace {

Json distribution_json(const Distribution& values, double unit = 1) {
  return {{"value", values.low / unit},
          {"best", values.minimum / unit},
          {"lower_quartile", values.lower_quartile / unit},
          {"median", values.median / unit},
          {"upper_quartile", values.upper_quartile / unit}};
}

Json counts_json(const Counts& counts, const Machine& machine) {
  Json bytes = Json::object();
  for (std::size_t link = 0; link < counts.bytes_in.size(); ++link) {
    bytes[machine.link_name(link)] = or_null(counts.bytes_in[link]);
  }
  return {{"cycles", or_null(counts.cycles)},
          {"flops", or_null(counts.flops)},
          {"loads", or_null(counts.loads)},
          {"stores", or_null(counts.stores)},
          {"bytes_in", bytes}};
}

Json measured_kernel_json(const Measurement& measurement, std::size_t index, const Vocabulary& words) {
  const Machine& machine = measurement.explanation.machine;
  const KernelMeasurement& kernel = measurement.kernels[index];
  const std::optional<Timing>& predicted = measurement.prediction().kernels[index].timing;
  if (!kernel.failure.empty())
    return {{"name", kernel.name}, {"status", "failed"}, {"reason", kernel.failure.text(words)}};
  const bool sized = measurement.prediction().sized, compared = kernel.error.has_value();
  Json expected;
  if (predicted) {
    expected = {{"cycles_per_cl", predicted->cycles},
                {"seconds", sized ? Json(predicted->seconds) : Json()},
                {"gflops", kernel.predicted_flop_rate.value / giga}};
  }
  const Json seen{{"cycles_per_cl", compared ? distribution_json(kernel.cycles_per_cl) : Json()},
                  {"seconds", sized ? distribution_json(kernel.seconds) : Json()},
                  {"gflops", compared ? distribution_json(kernel.flops_per_second, giga) : Json()}};
  return {{"name", kernel.name},
          {"status", "ok"},
          {"predicted", expected},
          {"measured", seen},
          {"error", or_null(kernel.error)},
          {"samples", kernel.samples},
          {"spread", kernel.spread},
          {"noisy", kernel.noisy},
          {"analysed", predicted && sized ? counts_json(kernel.analysed, machine) : Json()},
          {"counted", measurement.events.empty() ? Json() : counts_json(kernel.counted, machine)}};
}

}  // namespace

void write_runs_json(std::ostream& out, const std::vector<double>& seconds, const Prediction& prediction) {
  const Distribution measured = distribution_of(seconds);
  const auto& predicted = prediction.total.seconds;
  write_json(out, {{"schema", 1},
                   {"input", prediction.program->input},
                   {"machine", prediction.machine},
                   {"cores", prediction.cores},
                   {"seconds", distribution_json(measured)},
                   {"predicted_seconds", or_null(predicted)},
                   {"error", predicted ? Json(predicted->value / measured.low - 1) : Json()},
                   {"runs", seconds.size()}});
}

void write_measurement_json(std::ostream& out, const Measurement& measurement, const Vocabulary& words) {
  const Prediction& prediction = measurement.prediction();
  Json kernels = Json::array();
  for (std::size_t i = 0; i < measurement.kernels.size(); ++i)
    kernels.push_back(measured_kernel_json(measurement, i, words));
  write_json(out, {{"schema", 1},
                   {"input", prediction.program->input},
                   {"machine", prediction.machine},
                   {"cores", prediction.cores},
                   {"seconds", measurement.seconds ? distribution_json(*measurement.seconds) : Json()},
                   {"updates_per_second", or_null(measurement.updates_per_second)},
                   {"error", or_null(measurement.error)},
                   {"kernels", kernels},
                   {"clock_hz", measurement.clock.value > 0 ? Json(measurement.clock) : Json()},
                   {"reference_drift", measurement.reference_drift},
                   {"crowded", measurement.crowded},
                   {"events", measurement.events},
                   {"warnings", texts_of(measurement.warnings, words)},
                   {"assumptions", texts_of(measurement.assumptions, words)},
                   {"prediction", prediction_json(measurement.explanation, words)}});
}

}  // namespace cyclecast
