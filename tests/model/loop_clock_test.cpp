#include <gtest/gtest.h>

#include "engine/model/scaling.hpp"
#include "tests/model/example.hpp"

namespace cyclecast {
namespace {

Machine throttling_machine() {
  Machine machine = round_machine();
  machine.clock_share_256 = 0.9;
  machine.clock_share_512 = 0.75;
  return machine;
}

LoopWork vector_work(int vector_bytes, double flops) {
  LoopWork work = one_line_of_work(4, 0);
  work.vector_bytes = vector_bytes;
  work.flops = {flops};
  return work;
}

template <class First, class Second>
concept Mix = requires(First a, Second b) { a + b; } || requires(First a, Second b) { a / b; } ||
              requires(First a, Second b) { a < b; };
static_assert(Mix<TeamCyclesPerCl, TeamCyclesPerCl>);
static_assert(!Mix<TeamCyclesPerCl, LoopCyclesPerCl> && !Mix<TeamCycles, NominalClock>);

TEST(LoopClock, CountsATeamsTimeInItsOwnCycles) {
  EXPECT_EQ(recounted(TeamCyclesPerCl{{10}}, TeamClock{{2e9}}, LoopClock{{3e9}}).plain.value, 15);
}

TEST(LoopClock, FallsWithWidthAndDensity) {
  const auto share = [](const LoopWork& work, std::size_t links) {
    return clock_share(throttling_machine(), work, from_memory(lines(2)), links);
  };
  EXPECT_EQ(share(vector_work(16, 4), 0), 1);
  EXPECT_EQ(share(vector_work(32, 1), 0), 1);
  EXPECT_EQ(share(vector_work(32, 2), 0), 0.9);
  EXPECT_EQ(share(vector_work(32, 2), 3), 1);  // Waiting for memory thins the arithmetic out.
  EXPECT_EQ(share(vector_work(64, 0), 3), 0.75);
}

TEST(LoopClock, LeavesCoreCyclesAndMemorySecondsAlone) {
  Machine machine = throttling_machine();
  machine.memory.overlap = true;
  const TeamTime in_core = team_time(machine, vector_work(64, 2), Traffic(3), {});
  EXPECT_DOUBLE_EQ(in_core.total.value, 4);
  EXPECT_DOUBLE_EQ(in_core.clock.value, 1.5e9);
  const TeamTime streaming = team_time(machine, vector_work(64, 2), {{}, {}, lines(10)}, {});
  EXPECT_DOUBLE_EQ(streaming.total.value / streaming.clock.value, 640 / 32e9);
}

}  // namespace
}  // namespace cyclecast
