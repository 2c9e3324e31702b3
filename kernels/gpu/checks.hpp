// How far the device's results lie from the CPU's, relative to each array's largest value.
#pragma once

#include <algorithm>

#include "hydro_step.hpp"
#include "river.hpp"

namespace kernels::gpu {

// Fused multiply-adds and another pow account for this much.
constexpr double allowed_difference = 1e-9;

inline double difference(const std::vector<double>& expected, const std::vector<double>& found) {
  double largest = 0, furthest = 0;
  for (std::size_t index = 0; index < expected.size(); ++index) {
    if (!std::isfinite(expected[index] - found[index])) return INFINITY;
    largest = std::max(largest, std::abs(expected[index]));
    furthest = std::max(furthest, std::abs(expected[index] - found[index]));
  }
  return largest > 0 ? furthest / largest : furthest;
}

inline double hydro_difference(int side, int steps) {
  std::vector<std::vector<double>> expected(hydro::field_count);
  hydro::Fields fields{};
  for (int field = 0; field < hydro::field_count; ++field)
    fields[field] = (expected[field] = hydro::starting_field(field, side)).data();
  const hydro::DeviceGrid grid(side);
  double worst = 0;
  for (int step = 0; step < steps; ++step)
    worst = std::max(worst, difference({hydro::step(hydro::on_cpu, fields, side)},
                                       {hydro::step(hydro::on_device, grid.fields, side)}));
  for (int field = 0; field < hydro::field_count; ++field)
    worst = std::max(worst, difference(expected[field], grid.buffers[field].download()));
  return worst;
}

inline double river_difference(const mgb::Basin& basin, mgb::Routines routines, int substeps) {
  mgb::Model model(mgb::synthetic_network(basin));
  model.set_season(90);
  river::DeviceModel device(model);
  double worst = 0;
  for (int substep = 0; substep < substeps; ++substep)
    worst = std::max(worst,
                     difference({model.substep(mgb::day, routines)}, {device.substep(mgb::day, routines)}));
  return std::max({worst, difference(model.outflow, device.outflow.download()),
                   difference(model.volume, device.volume.download()),
                   difference(model.area, device.area.download()),
                   difference(model.level, device.level.download())});
}

}  // namespace kernels::gpu
