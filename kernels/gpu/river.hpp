// The MGB routines for a device, with a thread for each catchment. mgb/routing.hpp explains them.
#pragma once

#include "../mgb/model.hpp"
#include "backend.hpp"

namespace kernels::gpu::river {

constexpr double gravity = 9.81, least_depth = 0.001;

// A model's arrays on the device. `results` holds the substep and the water that was made in it.
struct Arrays {
  long n, rows;
  double outlet_slope;
  const int *down, *up_count, *up, *row_count;
  int* row;
  const double *length, *width, *roughness, *table_level, *table_volume, *table_area, *inflow, *rain;
  double *outflow, *volume, *area, *depth, *level, *results;
};

ON_DEVICE inline void route_reach(const Arrays& a, long i, double dt) {
  const long next = a.down[i];
  const double bed = a.table_level[i * a.rows], surface = bed + a.depth[i];
  const double next_bed = next >= 0 ? a.table_level[next * a.rows] : bed - a.outlet_slope * a.length[i];
  const double next_surface = next_bed + a.depth[next >= 0 ? next : i];
  const double distance = next >= 0 ? 0.5 * (a.length[i] + a.length[next]) : a.length[i];
  const double flow_depth = fmax(surface, next_surface) - fmax(bed, next_bed);
  if (flow_depth <= 0) {
    a.outflow[i] = 0;
    return;
  }
  const double q = a.outflow[i] / a.width[i], impulse = gravity * dt * flow_depth;
  const double friction = impulse * a.roughness[i] * a.roughness[i] * fabs(q) / pow(flow_depth, 10.0 / 3.0);
  a.outflow[i] = a.width[i] * (q - impulse * (next_surface - surface) / distance) / (1 + friction);
}

ON_DEVICE inline double store_water(const Arrays& a, long i, double dt) {
  double tributaries = 0;
  for (long k = 0; k < a.up_count[i]; ++k) tributaries += a.outflow[a.up[k * a.n + i]];
  const double balance =
      a.volume[i] + dt * (tributaries - a.outflow[i] + a.inflow[i] + a.rain[i] * a.area[i]);
  const double stored = fmax(balance, 0.0);
  const double *levels = a.table_level + i * a.rows, *volumes = a.table_volume + i * a.rows,
               *areas = a.table_area + i * a.rows;
  int j = a.row[i];
  while (stored > volumes[j + 1] && j < a.row_count[i] - 2) ++j;
  while (stored < volumes[j]) --j;
  const double share = (stored - volumes[j]) / (volumes[j + 1] - volumes[j]);
  const double surface = share <= 1 ? levels[j] + share * (levels[j + 1] - levels[j])
                                    : levels[j + 1] + (stored - volumes[j + 1]) / areas[j + 1];
  const double water = fmax(surface - levels[0], least_depth);
  a.area[i] = share <= 1 ? areas[j] + share * (areas[j + 1] - areas[j]) : areas[j + 1];
  a.level[i] = levels[0] + water;
  a.volume[i] = stored;
  a.row[i] = j;
  a.depth[i] = water;
  return stored - balance;
}

// These three queue their kernels. The substep stays on the device.
inline void time_step(const Arrays& a, double time_left) {
  for_each(2, [=] ON_DEVICE(long part) { a.results[part] = part == 0 ? time_left : 0; });
  reduce<1>(
      a.n, a.results,
      [=] ON_DEVICE(long i, int) {
        return 0.7 * a.length[i] / sqrt(gravity * fmax(a.depth[i], double{least_depth}));
      },
      [] ON_DEVICE(double x, double y) { return fmin(x, y); });
}

inline void discharge(const Arrays& a) {
  for_each(a.n, [=] ON_DEVICE(long i) { route_reach(a, i, a.results[0]); });
}

inline void continuity(const Arrays& a) {
  reduce<1>(
      a.n, a.results + 1, [=] ON_DEVICE(long i, int) { return store_water(a, i, a.results[0]); },
      [] ON_DEVICE(double x, double y) { return x + y; });
}

struct DeviceModel {
  explicit DeviceModel(const mgb::Model& m)
      : down(m.down),
        up_count(m.up_count),
        up(m.up),
        row_count(m.row_count),
        row(m.row),
        length(m.length),
        width(m.width),
        roughness(m.roughness),
        table_level(m.table_level),
        table_volume(m.table_volume),
        table_area(m.table_area),
        inflow(m.inflow),
        rain(m.rain),
        outflow(m.outflow),
        volume(m.volume),
        area(m.area),
        depth(m.depth),
        level(m.level),
        results(std::vector<double>(2)),
        arrays{m.n,
               m.rows,
               m.outlet_slope,
               down.data(),
               up_count.data(),
               up.data(),
               row_count.data(),
               row.data(),
               length.data(),
               width.data(),
               roughness.data(),
               table_level.data(),
               table_volume.data(),
               table_area.data(),
               inflow.data(),
               rain.data(),
               outflow.data(),
               volume.data(),
               area.data(),
               depth.data(),
               level.data(),
               results.data()} {}

  // Separate routines each hand their result to the host. Joined, it waits once.
  double substep(double time_left, mgb::Routines routines) {
    time_step(arrays, time_left);
    if (routines == mgb::Routines::separate) (void)results.download();
    discharge(arrays);
    continuity(arrays);
    const std::vector<double> found = results.download();
    made += found[1];
    return found[0];
  }

  Buffer<int> down, up_count, up, row_count, row;
  Buffer<double> length, width, roughness, table_level, table_volume, table_area, inflow, rain, outflow,
      volume, area, depth, level, results;
  Arrays arrays;
  double made = 0;
};

}  // namespace kernels::gpu::river
