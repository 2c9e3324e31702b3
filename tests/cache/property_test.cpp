// Seeded properties of the analytic model on random affine nests.
#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <sstream>

#include "tests/cache/agreement.hpp"
#include "tests/cache/kernels.hpp"
#include "tests/cache/random_nests.hpp"

namespace cyclecast::testing {
namespace {

void for_random_nests(int cases, const std::function<void(Nests)>& property) {
  const auto result = rc::detail::checkTestable(
      [&] {
        property(random_nests(*rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<std::uint32_t>())));
      },
      rc::detail::TestMetadata{},
      rc::detail::TestParams{.seed = 1, .maxSuccess = cases, .disableShrinking = true});
  std::ostringstream message;
  rc::detail::printResultMessage(result, message);
  EXPECT_TRUE(result.is<rc::detail::SuccessResult>()) << message.str();
}

void split_outer_loops(Nests& program) {
  for (Statement& nest : program.body) std::get<Loop>(nest).parallel = true;
}

// On the traffic of each whole program. A few lie on a break that only the simulator sees.
void expect_agreement(const Hierarchy& hierarchy, Start start) {
  Agreement all;
  for_random_nests(400, [&](Nests program) {
    split_outer_loops(program);
    merge_accounts(program.body);
    all.add(agreement(program, hierarchy, start));
  });
  EXPECT_GT(all.where(false).cases.size(), all.cases.size() / 2);
  EXPECT_GE(all.where(false).share(), 0.95);
}

TEST(RandomNests, AgreeWithTheSimulator) { expect_agreement(small_caches(), Start::warm); }

TEST(RandomNests, AgreeOnAFirstRun) { expect_agreement(small_caches(), Start::cold); }

TEST(RandomNests, AgreeOnATeamWithVictimCaches) {
  Hierarchy hierarchy = small_caches();
  hierarchy.team = 4;
  hierarchy.caches[2].sharers = 2;
  hierarchy.caches[2].victim = true;
  expect_agreement(hierarchy, Start::warm);
}

TEST(RandomNests, FetchEveryLineOnceIfAllFit) {
  const Hierarchy roomy{.caches = {{Bytes{8 << 20}, 16}}};
  for_random_nests(40, [&](const Nests& program) {
    const double lines = moved(simulated_traffic(program, roomy, Start::cold), 0);
    const double estimate = moved(analytic_traffic(program, roomy, Start::cold), 0);
    RC_ASSERT(estimate > 0.7 * lines);
    RC_ASSERT(estimate < 1.4 * lines);
    RC_ASSERT(moved(analytic_traffic(program, roomy, Start::warm), 0) == 0);
  });
}

TEST(RandomNests, MoveNoMoreOnEachLinkThanOnTheOneBefore) {
  for_random_nests(200, [](const Nests& program) {
    const auto warm = analytic_traffic(program, small_caches(), Start::warm);
    const auto cold = analytic_traffic(program, small_caches(), Start::cold);
    for (int link = 0; link < 3; ++link) {
      const LinkTraffic crossing = total(warm, link);
      RC_ASSERT(crossing.out().value >= 0);
      RC_ASSERT(crossing.out().value <= crossing.in().value * 1.000001);
      RC_ASSERT(crossing.in().value <= total(cold, link).in().value * 1.000001);
      if (link > 0) RC_ASSERT(crossing.in().value <= total(warm, link - 1).in().value * 1.000001);
    }
  });
}

TEST(DenseKernels, AgreeWithTheSimulator) {
  Agreement all;
  for (auto& [name, program] : dense_kernels(91)) {
    merge_accounts(program.body);
    all.add(agreement(program, small_caches()));
  }
  EXPECT_GT(all.where(false).cases.size(), 20);
  EXPECT_GE(all.where(false).share(), 0.95);
}

}  // namespace
}  // namespace cyclecast::testing
