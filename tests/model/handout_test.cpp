#include "engine/model/handout.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

namespace cyclecast {
namespace {

LoopWork handed_out(double trips, Handout handout) {
  return {.parallel = true, .parallel_trips = trips, .handout = std::move(handout)};
}

TEST(Handout, ATriangleLoadsTheLastMemberUnlessChunksAreSmall) {
  const std::vector<double> growing{0, 999}, shrinking{999, 0};
  EXPECT_NEAR(imbalance(handed_out(1000, {.trip_work = growing}), 4), 874.5 / 499.5, 1e-9);
  EXPECT_NEAR(imbalance(handed_out(1000, {.trip_work = shrinking}), 4), 874.5 / 499.5, 1e-9);
  EXPECT_NEAR(imbalance(handed_out(1000, {.chunk = 1, .trip_work = growing}), 4), 501 / 499.5, 1e-9);
  EXPECT_LT(imbalance(handed_out(1000, {TeamSchedule::dynamic, 1, {}, 1, shrinking}), 4), 1.001);
  EXPECT_LT(imbalance(handed_out(1000, {TeamSchedule::guided, 1, ThreadLibrary::llvm, 1, shrinking}), 4),
            1.001);
  // GNU's first guided chunk is as large as a static block.
  EXPECT_NEAR(imbalance(handed_out(1000, {TeamSchedule::guided, 1, ThreadLibrary::gnu, 1, shrinking}), 4),
              874.5 / 499.5, 1e-9);
}

// Hands out each chunk of a loop whose trips' work is linear.
double played_imbalance(const Handout& handout, int trips, int members) {
  std::vector<double> loads(members);
  const auto chunk = static_cast<int>(handout.chunk);
  for (int first = 0; first < trips; first += chunk) {
    double& load = handout.schedule == TeamSchedule::fixed ? loads[first / chunk % members]
                                                           : *std::ranges::min_element(loads);
    for (int trip = first; trip < std::min(trips, first + chunk); ++trip)
      load += std::lerp(handout.trip_work.front(), handout.trip_work.back(), trip / (trips - 1.0));
  }
  const double mean = (handout.trip_work.front() + handout.trip_work.back()) / 2 * trips / members;
  return std::ranges::max(loads) / mean;
}

TEST(Handout, ImbalanceAgreesWithHandingOutEachChunk) {
  std::seed_seq seed{12};
  std::mt19937 random(seed);
  const auto draw = [&](int low, int high) { return std::uniform_int_distribution(low, high)(random); };
  for (int round = 0; round < 300; ++round) {
    const int members = draw(2, 24), chunk = draw(1, 20), trips = draw(3 * members * chunk, 4000);
    Handout handout{.chunk = 1.0 * chunk, .trip_work = {1.0 * draw(1, 100), 1.0 * draw(1, 100)}};
    EXPECT_NEAR(imbalance(handed_out(trips, handout), members), played_imbalance(handout, trips, members),
                1e-6);
    handout.schedule = TeamSchedule::dynamic;
    EXPECT_NEAR(imbalance(handed_out(trips, handout), members) / played_imbalance(handout, trips, members), 1,
                0.15);
  }
}

TEST(Handout, ASharedQueueServesOneMemberAtATime) {
  const Seconds each{40e-9}, own{10e-9};
  const LoopWork gnu = handed_out(1e6, {TeamSchedule::dynamic, 10, ThreadLibrary::gnu, 2});
  EXPECT_NEAR(handout_time(gnu, 8, {1}, each, own).value, 2e5 * 40e-9 / 8, 1e-12);
  EXPECT_NEAR(handout_time(gnu, 8, {1e-3}, each, own).value, 2e5 * 40e-9 - 1e-3, 1e-12);
  const LoopWork llvm = handed_out(1e6, {TeamSchedule::dynamic, 10, ThreadLibrary::llvm, 2});
  EXPECT_NEAR(handout_time(llvm, 8, {1e-3}, each, own).value, 2e5 * 10e-9 / 8, 1e-12);
  EXPECT_EQ(handout_time(llvm, 1, {1e-3}, each, own).value, 0);
}

}  // namespace
}  // namespace cyclecast
