#include "engine/explore/sweep_axis.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>

#include "engine/machine/catalogue.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;

std::vector<double> sizes_in(std::string_view range, bool logarithmic = false) {
  return size_axis("n", range, logarithmic).values;
}

SweepAxis key_axis(const std::string& key, std::string_view range) {
  static const Machine machine = load_machine("xeon-e5-2680");
  return machine_axis(machine, key, range, false);
}

TEST(SweepAxis, TakesLinearAndLogarithmicSteps) {
  EXPECT_THAT(sizes_in("100:400:4"), ElementsAre(100, 200, 300, 400));
  EXPECT_THAT(sizes_in("10:1e4:4:log"), ElementsAre(10, 100, 1000, 10000));
  EXPECT_THAT(sizes_in("2^4 : 1<<6 : 3", true), ElementsAre(16, 32, 64));
  EXPECT_THAT(sizes_in("16:64:3:LIN", true), ElementsAre(16, 40, 64));
  EXPECT_THAT(sizes_in("400:100:3"), ElementsAre(400, 250, 100));
  EXPECT_THAT(sizes_in("0.1:0.4:4"), ElementsAre(0.1, 0.2, 0.3, 0.4));
}

TEST(SweepAxis, GivesEachWholeNumberOnce) {
  EXPECT_THAT(sizes_in("3:6"), ElementsAre(3, 4, 5, 6));
  EXPECT_THAT(sizes_in("3:6:100"), ElementsAre(3, 4, 5, 6));
  EXPECT_THAT(sizes_in("7:7:5"), ElementsAre(7));
  EXPECT_THAT(sizes_in("7:9:1"), ElementsAre(7));
}

TEST(SweepAxis, KeepsItsCountAndItsEnds) {
  std::mt19937 random(7);
  for (int i = 0; i < 300; ++i) {
    const auto from = 1 + random() % 50, count = 2 + random() % 100, to = from + count - 1 + random() % 300;
    const auto values = sizes_in(fmt::format("{}:{}:{}", from, to, count), i % 2 == 0);
    ASSERT_EQ(values.size(), count);
    EXPECT_EQ(values.front(), from);
    EXPECT_EQ(values.back(), to);
    EXPECT_EQ(std::ranges::adjacent_find(values, std::ranges::greater_equal{}), values.end());
  }
}

TEST(SweepAxis, ReadsAMachineKeyInItsOwnUnit) {
  EXPECT_THAT(key_axis("clock", "2000MHz:3 GHz:3").values, ElementsAre(2e9, 2.5e9, 3e9));
  EXPECT_THAT(key_axis("caches.l2.size", "256KiB:1MiB:3:log").values, ElementsAre(1 << 18, 1 << 19, 1 << 20));
  EXPECT_THAT(key_axis("memory.bandwidth.copy", "10GB/s:30GB/s:2").values, ElementsAre(1e10, 3e10));
  EXPECT_THAT(key_axis("memory.knee", "0:1:3").values, ElementsAre(0, 0.5, 1));
  EXPECT_THAT(key_axis("caches.L1.ways", "2:5:3").values, ElementsAre(2, 4, 5));
  EXPECT_THAT(key_axis("memory.overlap", "false:true").words, ElementsAre("false", "true"));
  EXPECT_EQ(key_axis("clock", "2GHz:3GHz:3").text(2.5e9), "2.5 GHz");
}

TEST(SweepAxis, RefusesWhatIsNoRange) {
  for (const auto& [range, cure] : {std::pair{"1:", "FROM:TO:COUNT"},
                                    {"1:2:3:4", "FROM:TO:COUNT"},
                                    {"1:9:0", "1 or more"},
                                    {"1:9:2.5", "1 or more"},
                                    {"a:9:3", "not a number"},
                                    {"1:nan:3", "not a number"},
                                    {"0:9:3:log", "above"},
                                    {"0.5:9", "number of points"},
                                    {"1:1e300:3", "out of range"},
                                    {"1:1e12", "limit of 100000"},
                                    {"1:1e12:1e11", "limit of 100000"}}) {
    const std::string text = range;
    EXPECT_THAT([&] { sizes_in(text); }, ThrowsMessage<InputError>(HasSubstr(cure))) << text;
  }
  EXPECT_THAT([] { (void)cores_axis("0:4", false); }, ThrowsMessage<InputError>(HasSubstr("from 1")));
  EXPECT_THAT([] { key_axis("clock", "2:3:3"); }, ThrowsMessage<InputError>(HasSubstr("no unit")));
  EXPECT_THAT([] { key_axis("clok", "2GHz:3GHz:3"); }, ThrowsMessage<InputError>(HasSubstr("'clock'")));
}

}  // namespace
}  // namespace cyclecast
