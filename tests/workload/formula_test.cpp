#include "engine/program/formula.hpp"

#include <gtest/gtest.h>

#include "tests/machine/refusal.hpp"

namespace cyclecast {
namespace {

TEST(Formula, FollowsArithmetic) {
  const auto value = [](const char* text) { return Formula::parse(text).at({{"n", 3}, {"side_2", 10}}); };
  EXPECT_EQ(value("0.5*side_2^2 + 3"), 53);
  EXPECT_EQ(value("-n^2"), -9);
  EXPECT_EQ(value("2^n^2"), 512);
  EXPECT_EQ(value("(n + 1) / 8 / 2"), 0.25);
  EXPECT_EQ(value("side_2 - n - 2 * -1"), 9);
}

TEST(Formula, RefusesWhatItCannotRead) {
  for (const char* text : {"", "n +", "(n", "n)", "2n", "n m", "n % 2", "1e999"})
    EXPECT_TRUE(refuses([&] { return Formula::parse(text); }, {";"})) << text;
  EXPECT_TRUE(refuses([] { return Formula::parse(std::string(100'000, '(')); }, {"at most"}));
}

}  // namespace
}  // namespace cyclecast
