// The device's kernels, run as loops.
#include <gtest/gtest.h>

#include "kernels/gpu/checks.hpp"

namespace kernels::gpu {
namespace {

TEST(GpuKernels, OfLagrangeRemapGiveTheCpusResults) {
  EXPECT_LT(hydro_difference(40, 3), allowed_difference);
}

TEST(GpuKernels, OfMgbGiveTheCpusResults) {
  for (const auto routines : {mgb::Routines::separate, mgb::Routines::joined})
    EXPECT_LT(river_difference(mgb::purus, routines, 20), allowed_difference);
}

TEST(GpuKernels, AWrongOrMissingValueIsADifference) {
  EXPECT_DOUBLE_EQ(difference({1, 4}, {2, 4}), 0.25);
  EXPECT_GT(difference({1}, {NAN}), 1);
}

}  // namespace
}  // namespace kernels::gpu
