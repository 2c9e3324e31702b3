#include "validation/timing/child.hpp"

#include <gtest/gtest.h>
#include <sched.h>
#include <unistd.h>

#include <csignal>
#include <numeric>

#include "engine/support/error.hpp"
#include "validation/timing/crew.hpp"
#include "validation/timing/host.hpp"

namespace cyclecast {
namespace {

using End = ChildOutcome::End;
constexpr Seconds generous{60};

TEST(Child, HandsResultsBackThroughSharedValues) {
  const SharedValues<int> values(2);
  EXPECT_EQ(run_in_child([&](const auto&) { values[1] = 7; }, generous).end, End::finished);
  EXPECT_EQ(values[1], 7);
}

TEST(Child, ACrashNamesItsStepAndKeepsStandardError) {
  const ChildOutcome outcome = run_in_child(
      [](const ChildReporter& reporter) {
        reporter.begin(3);
        std::fputs("last words\n", stderr);
        std::raise(SIGSEGV);
      },
      generous);
  EXPECT_EQ(outcome.end, End::signalled);
  EXPECT_EQ(outcome.code, SIGSEGV);
  EXPECT_EQ(outcome.step, 3);
  EXPECT_EQ(outcome.message, "last words");
}

TEST(Child, ExitingEvenWithZeroIsNotFinishing) {
  EXPECT_EQ(run_in_child([](const auto&) { _exit(0); }, generous).end, End::exited);
}

TEST(Child, AHangIsEnded) {
  EXPECT_EQ(run_in_child([](const auto&) { pause(); }, Seconds{0.01}).end, End::timed_out);
}

TEST(Child, ExceptionsCrossOver) {
  EXPECT_EQ(run_in_child([](const auto&) { throw std::runtime_error("no room"); }, generous).message,
            "no room");
  EXPECT_THROW((void)run_in_child([](const auto&) { throw InputError("typo"); }, generous), InputError);
}

TEST(Crew, EachMemberRunsOnItsOwnCore) {
  std::vector<int> cores(host().cores.size()), cpus(cores.size(), -1);
  std::iota(cores.rbegin(), cores.rend(), 0);
  Crew crew;
  const Pin pin;
  crew.run(cores, [&](int rank) { cpus[rank] = sched_getcpu(); });
  for (std::size_t rank = 0; rank < cores.size(); ++rank)
    EXPECT_EQ(cpus[rank], host().cores[cores[rank]].cpu);
}

}  // namespace
}  // namespace cyclecast
