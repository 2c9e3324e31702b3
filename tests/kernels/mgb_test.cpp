// The basins' expected figures come from a separate prototype of the model.
#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "engine/support/settings.hpp"
#include "kernels/mgb/model.hpp"
#include "team.hpp"

namespace kernels::mgb {
namespace {

const std::string folder = CYCLECAST_SOURCE_DIR "/kernels/mgb/";

Network chain(int reaches, double slope) {
  Network network{{}, slope};
  for (int i = 0; i < reaches; ++i) {
    const double bed = (reaches - i) * 10'000 * slope;
    network.catchments.push_back({.down = i + 1 < reaches ? i + 1 : -1,
                                  .length = 10'000,
                                  .width = 100,
                                  .roughness = 0.03,
                                  .depth = 1,
                                  .levels = {bed, bed + 10},
                                  .areas = {1e6, 1e6}});
  }
  return network;
}

TEST(Mgb, ReachesManningsNormalDepth) {
  Network network = chain(50, 1e-4);
  network.catchments[0].inflow = 500;
  Model model(network);
  for (int t = 0; t < 20; ++t) model.run_day();
  for (int i = 0; i < model.n; ++i) {
    EXPECT_NEAR(model.depth[i], std::pow(0.03 * 500 / (100 * std::sqrt(1e-4)), 0.6), 1e-11);
    EXPECT_NEAR(model.outflow[i], 500, 1e-9);
  }
}

TEST(Mgb, LeavesALakeAtRest) {
  Network network = chain(20, 0);
  for (int i = 0; i < 20; ++i) {
    const double bed = i * 7 % 5;
    network.catchments[i].levels = {bed, bed + 4};  // Some of the water stands above its table.
    network.catchments[i].depth = 6 - bed;
  }
  Model model(network);
  model.run_day();
  for (int i = 0; i < model.n; ++i) {
    EXPECT_EQ(model.outflow[i], 0);
    EXPECT_EQ(model.level[i], 6);
  }
}

TEST(Mgb, SettlesOnTheMeanFlowUnderSteadyRunoff) {
  const Network network = synthetic_network(purus);
  Model model(network);
  for (int t = 0; t < 100; ++t) model.run_day();
  for (int i = 0; i < model.n; ++i) ASSERT_NEAR(model.outflow[i] / network.catchments[i].outflow, 1, 1e-11);
}

struct Reference {
  Basin basin;
  int headwaters, longest_path;
  long down_sum;
  double length_sum;
  int substeps;  // This and the next three after 30 days.
  double outflow, depth, stored;
  double substeps_per_day, least_outflow, most_outflow;  // Over a year.
};

class MgbBasin : public testing::TestWithParam<Reference> {
 protected:
  Reference expected = GetParam();
  Model model{synthetic_network(expected.basin)};
};

INSTANTIATE_TEST_SUITE_P(Synthetic, MgbBasin,
                         testing::Values(Reference{purus, 570, 102, 2603428, 17920335.25, 8028, 14460.234,
                                                   14.03256, 6.987480e9, 246.8, 2227, 19783},
                                         Reference{niger, 1247, 154, 12299284, 68815038.31, 3121, 1866.018,
                                                   6.82718, 3.210617e9, 97.6, 332, 2696}));

TEST_P(MgbBasin, HasItsShape) {
  std::vector<int> path(model.n, 1);
  for (int i = model.n - 2; i >= 0; --i) path[i] += path[model.down[i]];
  EXPECT_EQ(std::ranges::count(model.up_count, 0), expected.headwaters);
  EXPECT_EQ(std::ranges::max(path), expected.longest_path);
  EXPECT_EQ(std::accumulate(model.down.begin(), model.down.end(), 0L), expected.down_sum);
  EXPECT_NEAR(std::accumulate(model.length.begin(), model.length.end(), 0.0), expected.length_sum, 0.01);
}

TEST_P(MgbBasin, RoutesThirtyDays) {
  int substeps = 0;
  for (int t = 0; t < 30; ++t) {
    model.set_season(t);
    substeps += model.run_day();
  }
  EXPECT_NEAR(substeps, expected.substeps, 1);
  EXPECT_NEAR(model.outflow[model.outlet], expected.outflow, 1e-3);
  EXPECT_NEAR(model.depth[model.outlet], expected.depth, 1e-5);
  EXPECT_NEAR(model.stored(), expected.stored, 1e3);
}

TEST_P(MgbBasin, BalancesAYearsWater) {
  long double received = 0, discharged = 0;
  const double at_start = model.stored();
  std::vector<double> daily_outflow;
  int substeps = 0;
  for (int t = 0; t < 365; ++t) {
    model.set_season(t);
    const double runoff = std::accumulate(model.inflow.begin(), model.inflow.end(), 0.0);
    for (double left = day; left > 0; ++substeps) {
      const double rain = model.rain[0] * model.water_area();
      const double dt = model.substep(left, Routines::joined);
      received += dt * (runoff + rain);
      discharged += dt * model.outflow[model.outlet];
      left -= dt;
    }
    daily_outflow.push_back(model.outflow[model.outlet]);
  }
  EXPECT_LT(std::abs(model.stored() - at_start - received + discharged) / received, 1e-12);
  EXPECT_EQ(model.made, 0);
  EXPECT_NEAR(substeps / 365.0, expected.substeps_per_day, 0.05);
  EXPECT_NEAR(std::ranges::min(daily_outflow), expected.least_outflow, 1);
  EXPECT_NEAR(std::ranges::max(daily_outflow), expected.most_outflow, 1);
}

TEST_P(MgbBasin, GivesTheSameBitsJoinedOrOnSeveralThreads) {
  Model joined = model, threaded = model;
  model.run_day(Routines::separate);
  joined.run_day(Routines::joined);
  const TeamOfThree team;
  threaded.run_day(Routines::joined);
  for (const Model* other : {&joined, &threaded}) {
    EXPECT_EQ(other->outflow, model.outflow);
    EXPECT_EQ(other->volume, model.volume);
    EXPECT_EQ(other->level, model.level);
  }
}

Network read_from(const std::string& text) {
  const cyclecast::ScratchFolder scratch;
  cyclecast::write_atomically(scratch.path() / "basin.csv", text);
  return read_network(scratch.path() / "basin.csv");
}

TEST(MgbNetworkFile, DrainsAllItsInflowThroughTheOutlet) {
  Model model(read_network(folder + "example_network.csv"));
  EXPECT_EQ(model.down, (std::vector{2, 2, 3, -1}));
  EXPECT_DOUBLE_EQ(model.volume[0], 1.5 * 405'000);
  for (int t = 0; t < 30; ++t) model.run_day();
  EXPECT_NEAR(model.outflow[model.outlet], 40 + 20 + 10 + 5, 1e-6);
}

TEST(MgbNetworkFile, IsReadAsASpreadsheetSavesIt) {
  const Network network = read_from(
      "\xEF\xBB\xBF\"ID\",Name,Down,Width,Length,Roughness,Inflow,Depth,Outflow,Slope,Levels,Areas\r\n"
      "7,\"Mouth, east\",-1,50,9000,0.03,1,2,3,1E-04,\"0 5\",4.5E+05 4.5E+05\r\n"
      "3, Spring ,7,20,4000,0.03,1,2,3,,+1 6,8e4 8e4\r\n"
      ",,,,,,,,,,,\r\n");
  ASSERT_EQ(network.catchments.size(), 2);
  EXPECT_EQ(network.outlet_slope, 1e-4);
  EXPECT_EQ(network.catchments[0].areas, (std::vector{4.5e5, 4.5e5}));
  EXPECT_EQ(network.catchments[1].down, 0);
  EXPECT_EQ(network.catchments[1].length, 4000);
}

TEST(MgbNetworkFile, NamesTheLineAndTheFault) {
  const std::string header = "id,down,length,width,roughness,inflow,depth,outflow,slope,levels,areas\n";
  const std::string outlet = header + "a,,9,5,0.03,1,2,3,1e-4,0 5,45 45\n";
  for (const auto& [text, message] : std::vector<std::pair<std::string, std::string>>{
           {header, "basin.csv: no catchments"},
           {"id;down;length\n", ":1: the header has 0 columns named 'id'"},
           {outlet + "b,a,9,5,0,03,1,2,3,,0 5,45 45", ":3: 12 fields under 11 columns"},
           {outlet + "b,a,9km,5,0.03,1,2,3,,0 5,45 45", ":3: '9km' under length is not a number"},
           {outlet + "b,a,9,nan,0.03,1,2,3,,0 5,45 45", ":3: 'nan' under width"},
           {outlet + "b,a,9,0,0.03,1,2,3,,0 5,45 45", ":3: width is 0"},
           {outlet + "b,a,9,5,0.03,1,2,3,,0 5,45", ":3: 2 levels and 1 areas"},
           {outlet + "b,a,9,5,0.03,1,2,3,,5 5,45 45", ":3: the levels do not rise"},
           {outlet + "a,a,9,5,0.03,1,2,3,,0 5,45 45", ":3: the id 'a' is empty or taken"},
           {outlet + "b,c,9,5,0.03,1,2,3,,0 5,45 45", ":3: no catchment has the id 'c'"},
           {outlet + "b,,9,5,0.03,1,2,3,0,0 5,45 45", ":3: a second outlet"},
           {outlet + "b,b,9,5,0.03,1,2,3,,0 5,45 45", ":3: this catchment drains back into itself"}}) {
    try {
      read_from(text);
      ADD_FAILURE() << "accepted: " << message;
    } catch (const cyclecast::InputError& error) {
      EXPECT_NE(std::string(error.what()).find(message), std::string::npos) << error.what();
    }
  }
}

}  // namespace
}  // namespace kernels::mgb
