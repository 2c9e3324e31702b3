#include "engine/predict/uncertainty.hpp"

#include <gtest/gtest.h>

#include <cmath>

namespace cyclecast {
namespace {

Uncertainty doubted(double seconds, Doubt doubt, double error) {
  Uncertainty time(Seconds{seconds});
  time.add(doubt, error, error);
  return time;
}

TEST(Uncertainty, IndependentCausesAddInQuadrature) {
  Uncertainty time = doubted(2, {Cause::model}, 0.3);
  time.add({Cause::branches}, 0.4, 0.4);
  EXPECT_NEAR(time.range().low.value, 2 * std::exp(-0.5), 1e-9);
  EXPECT_NEAR(time.range().high.value, 2 * std::exp(0.5), 1e-9);
  EXPECT_EQ(time.main_doubt().cause, Cause::branches);
}

TEST(Uncertainty, ACommonCauseStaysInASumAndOwnOnesAverageOut) {
  Uncertainty common, apart;
  for (std::size_t loop = 0; loop < 16; ++loop) {
    common.include(doubted(1, {Cause::machine_figures}, 0.1));
    apart.include(doubted(1, {Cause::model, 0, loop}, 0.1));
  }
  EXPECT_NEAR(common.range().high.value, 16 * std::exp(0.1), 1e-9);
  EXPECT_NEAR(apart.range().high.value, 16 * std::exp(0.025), 0.05);
}

TEST(Uncertainty, ACommonCauseCancelsInARatio) {
  const Uncertainty slower = doubted(1.1, {Cause::machine_figures, 0, 1}, 0.3);
  EXPECT_GT(slower.ratio_to(doubted(1, {Cause::machine_figures, 0, 1}, 0.3)).low, 1);
  EXPECT_LT(slower.ratio_to(doubted(1, {Cause::machine_figures, 0, 2}, 0.3)).low, 1);
}

}  // namespace
}  // namespace cyclecast
