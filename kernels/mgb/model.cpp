#include "model.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <stdexcept>

#include "routing.hpp"

namespace kernels::mgb {
namespace {

void check_substep(double dt, double time_left) {
  constexpr double shortest = 0.01;
  if (!(dt >= std::min(shortest, time_left))) {
    throw std::runtime_error("substeps fell below 0.01 s; look for very short or very steep reaches");
  }
}

}  // namespace

Model::Model(const Network& network)
    : n(network.catchments.size()), outlet_slope(network.outlet_slope), up_count(n) {
  for (const Catchment& c : network.catchments) rows = std::max<int>(rows, c.levels.size());
  for (int i = 0; i < n; ++i) {
    add(network.catchments[i]);
    if (down[i] < 0) {
      outlet = i;
    } else {
      const std::size_t slot = up_count[down[i]]++;
      up.resize(std::max(up.size(), (slot + 1) * n));
      up[slot * n + down[i]] = i;
    }
  }
  set_weather(1, 0);
}

void Model::add(const Catchment& c) {
  down.push_back(c.down);
  length.push_back(c.length);
  width.push_back(c.width);
  roughness.push_back(c.roughness);
  mean_inflow.push_back(c.inflow);
  outflow.push_back(c.outflow);
  depth.push_back(c.depth);
  level.push_back(c.levels[0] + c.depth);
  row_count.push_back(c.levels.size());

  const std::size_t first = table_level.size();
  for (auto* table : {&table_level, &table_volume, &table_area}) table->resize(first + rows);
  std::copy(c.levels.begin(), c.levels.end(), &table_level[first]);
  std::copy(c.areas.begin(), c.areas.end(), &table_area[first]);
  double* volumes = &table_volume[first];
  int j = 0;
  for (int k = 1; k < c.levels.size(); ++k) {
    volumes[k] = volumes[k - 1] + (c.levels[k] - c.levels[k - 1]) * (c.areas[k] + c.areas[k - 1]) / 2;
    if (c.levels[k - 1] < level.back()) j = k - 1;
  }

  // The inverse of the continuity routine's look-up.
  const double share = std::min(1.0, (level.back() - c.levels[j]) / (c.levels[j + 1] - c.levels[j]));
  const double above_table = std::max(0.0, level.back() - c.levels.back());
  row.push_back(j);
  area.push_back(c.areas[j] + share * (c.areas[j + 1] - c.areas[j]));
  volume.push_back(volumes[j] + share * (volumes[j + 1] - volumes[j]) + above_table * c.areas.back());
}

void Model::set_weather(double inflow_scale, double net_rain) {
  inflow = mean_inflow;
  for (double& local : inflow) local *= inflow_scale;
  rain.assign(n, net_rain);
}

void Model::set_season(int day_number) {
  set_weather(1 + 0.8 * std::sin(2 * M_PI * day_number / 365), 0.001 / day);
}

double Model::substep(double time_left, Routines routines) {
  if (routines == Routines::joined) {
    return joined(n, rows, time_left, outlet_slope, down.data(), up_count.data(), up.data(), row_count.data(),
                  length.data(), width.data(), roughness.data(), table_level.data(), table_volume.data(),
                  table_area.data(), inflow.data(), rain.data(), row.data(), outflow.data(), volume.data(),
                  area.data(), depth.data(), level.data(), &made);
  }
  const double dt = time_step(n, time_left, length.data(), depth.data());
  discharge(n, rows, dt, outlet_slope, down.data(), length.data(), width.data(), roughness.data(),
            table_level.data(), depth.data(), outflow.data());
  made += continuity(n, rows, dt, up_count.data(), up.data(), row_count.data(), table_level.data(),
                     table_volume.data(), table_area.data(), outflow.data(), inflow.data(), rain.data(),
                     row.data(), volume.data(), area.data(), depth.data(), level.data());
  return dt;
}

int Model::run_day(Routines routines) {
  int substeps = 0;
  for (double left = day; left > 0; ++substeps) {
    const double dt = substep(left, routines);
    check_substep(dt, left);
    left -= dt;
  }
  return substeps;
}

double Model::stored() const { return std::reduce(volume.begin(), volume.end()); }

double Model::water_area() const { return std::reduce(area.begin(), area.end()); }

}  // namespace kernels::mgb
