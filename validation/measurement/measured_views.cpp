#include "validation/measurement/measured_views.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/predict/findings.hpp"
#include "engine/report/plot/pictures.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

std::optional<Measured> figure_of(const KernelMeasurement& kernel, Distribution KernelMeasurement::* which) {
  if (!kernel.failure.empty()) return {};
  const Distribution& samples = kernel.*which;
  const auto [lower, upper] = std::minmax(samples.lower_quartile, samples.upper_quartile);
  return Measured{samples.low, lower, upper};
}

void check_measurable(const SweepSpace& space) {
  if (std::ranges::count(space.axes(), SweepAxis::Kind::machine_key, &SweepAxis::kind) > 0) {
    throw InputError("--measure: this host does not change with a machine key; measure over sizes or cores");
  }
  if (space.size() > most_measured_points) {
    throw InputError(fmt::format("--measure: {} points are past the limit of {}; lower a COUNT", space.size(),
                                 most_measured_points));
  }
}

}  // namespace

void measure_sweep(Sweep& sweep, const SweepSpace& space, const MeasuringOptions& options,
                   const Progress& progress) {
  check_measurable(space);
  std::vector<Trial> trials;
  for (const SweepPoint& point : sweep.points) {
    const SweepCase one = space.at(point.values);
    trials.push_back({one.build, one.machine.get(), one.conditions});
  }
  const std::vector<Measurement> measurements = measure(trials, options, progress);
  for (std::size_t i = 0; i < measurements.size(); ++i) {
    SweepPoint& point = sweep.points[i];
    const std::string place = space.text(point.values);
    for (std::size_t k = 0; k < point.kernels.size(); ++k) {
      const KernelMeasurement& kernel = measurements[i].kernels[k];
      point.kernels[k].measured_cycles = figure_of(kernel, &KernelMeasurement::cycles_per_cl);
      point.kernels[k].measured_seconds = figure_of(kernel, &KernelMeasurement::seconds);
      point.kernels[k].measured_flops = figure_of(kernel, &KernelMeasurement::flops_per_second);
      if (kernel.failure.empty()) continue;
      sweep.failures.push_back(fmt::format("{} was not measured at {}: ", kernel.name, place) +
                               kernel.failure);
    }
    for (const Phrase& text : measurements[i].assumptions) add_once(sweep.assumptions, text);
    for (const Phrase& text : measurements[i].warnings) sweep.warnings.push_back("at " + place + ": " + text);
  }
}

Exhibit measured_exhibit(const Measurement& measurement, const Trial& trial) {
  Exhibit exhibit = exhibit_of(measurement.explanation, *trial.build, trial.conditions.team);
  for (const KernelMeasurement& kernel : measurement.kernels) {
    exhibit.measured_flops.push_back(figure_of(kernel, &KernelMeasurement::flops_per_second));
  }
  return exhibit;
}

plot::Chart measured_agreement_chart(const Measurement& measurement) {
  std::vector<plot::Agreement> results;
  for (std::size_t i = 0; i < measurement.kernels.size(); ++i) {
    const KernelMeasurement& kernel = measurement.kernels[i];
    const Measured cycles = figure_of(kernel, &KernelMeasurement::cycles_per_cl).value_or(Measured{});
    results.push_back({kernel.name, measurement.kernels.size() > plot::most_series ? "kernels" : kernel.name,
                       measurement.prediction().kernels[i].timing.value_or(Timing{}).cycles.value,
                       cycles.value, std::pair{cycles.lower_quartile, cycles.upper_quartile}});
  }
  return plot::agreement_chart(measurement.prediction().machine, results);
}

}  // namespace cyclecast
