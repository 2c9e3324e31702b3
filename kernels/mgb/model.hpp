// Time stepping with the routing kernels; routing.hpp explains the arrays.
#pragma once

#include <vector>

#include "network.hpp"

namespace kernels::mgb {

constexpr double day = 86400;

enum class Routines { separate, joined };

struct Model {
  explicit Model(const Network& network);

  // Scales the local inflows' means, and sets rain less evaporation in m/s.
  void set_weather(double inflow_scale, double net_rain);
  // A yearly wave of runoff, and a millimetre of rain a day.
  void set_season(int day_number);

  // Returns its length.
  double substep(double time_left, Routines routines);
  // Returns the number of substeps. Throws std::runtime_error if the run has become unstable.
  int run_day(Routines routines = Routines::separate);

  [[nodiscard]] double stored() const;
  [[nodiscard]] double water_area() const;

  int n = 0, rows = 0, outlet = 0;
  double outlet_slope = 0;
  std::vector<int> down, up_count, up, row_count, row;
  std::vector<double> length, width, roughness, table_level, table_volume, table_area;
  std::vector<double> mean_inflow, inflow, rain, outflow, volume, area, depth, level;
  double made = 0;  // Water that the continuity routine had to invent: 0 in a stable run.

 private:
  void add(const Catchment& catchment);
};

}  // namespace kernels::mgb
