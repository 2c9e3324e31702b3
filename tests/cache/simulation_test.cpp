#include <gtest/gtest.h>

#include "tests/cache/agreement.hpp"

namespace cyclecast::testing {
namespace {

using CacheModel = std::vector<Traffic> (*)(const Nests&, const Hierarchy&, Start);

// What the simulator and the analytic model must both get right.
class BothModels : public ::testing::TestWithParam<CacheModel> {
 protected:
  // Bytes per iteration.
  void expect(const Loop& nest, double iterations, int link, double in, double out) const {
    const LinkTraffic traffic = total(GetParam()(program_of({nest}), hierarchy, start), link);
    EXPECT_NEAR(traffic.in().value / iterations, in, 0.1 + (0.03 * in)) << "link " << link;
    EXPECT_NEAR(traffic.out().value / iterations, out, 0.1 + (0.03 * out)) << "link " << link;
  }

  Hierarchy hierarchy = small_caches();
  Start start = Start::warm;
  const Array a{0}, b{1};
};

TEST_P(BothModels, CleanLinesMoveIntoAVictimCache) {
  hierarchy.caches[2].victim = true;
  expect(loop(200'000, {a(c0)}), 200'000, 1, 8, 8);
  expect(loop(200'000, {a(c0)}), 200'000, 2, 8, 0);
  expect(loop(200'000, {a(c0), b.store(c0)}), 200'000, 1, 16, 16);
}

TEST_P(BothModels, AVictimCacheAddsToTheOneBefore) {
  hierarchy.caches[1].capacity = Bytes{128 << 10};
  const Loop update = loop(42'000, {a(c0), a.store(c0)});  // 328 KiB.
  expect(update, 42'000, 2, 8, 8);
  hierarchy.caches[2].victim = true;
  expect(update, 42'000, 2, 0, 0);
}

TEST_P(BothModels, StoresFetchTheirLinesOnlyWithWriteAllocate) {
  const Loop copy = loop(200'000, {a(c0), b.store(c0)});
  expect(copy, 200'000, 2, 16, 8);
  hierarchy.caches[2].write_allocate = false;
  expect(copy, 200'000, 2, 8, 8);
}

TEST_P(BothModels, NonTemporalStoresPassEveryCache) {
  Access store = b.store(c0);
  store.non_temporal = true;
  expect(loop(100, {a(c0), store}), 100, 2, 0, 8);
}

TEST_P(BothModels, OnlyAFirstRunFetchesWhatFits) {
  const Loop copy = loop(8000, {a(c0), b.store(c0)});
  expect(copy, 8000, 2, 0, 0);
  start = Start::cold;
  expect(copy, 8000, 2, 16, 0);
}

TEST_P(BothModels, ColumnsCollideAtAPitchOfAPowerOfTwo) {
  const auto columns = [](std::int64_t pitch) { return loop(512, {loop(64, {Array{0, pitch}(c1, c0)})}); };
  expect(columns(512), 512 * 64, 1, 64, 0);
  expect(columns(520), 512 * 64, 1, 8, 0);
}

TEST_P(BothModels, CoresDivideASharedCache) {
  const std::int64_t n = 4000;  // Four rows fill half of the last cache.
  const Array from{0, n}, to{1, n};
  Loop sweep = loop(400, {loop(n, {from(c0, c1), from(c0 + 1, c1), from(c0 + 2, c1), to.store(c0, c1)})});
  sweep.parallel = true;
  expect(sweep, 400 * n, 2, 16, 8);
  hierarchy.team = hierarchy.caches[2].sharers = 4;
  expect(sweep, 400 * n, 2, 32, 8);
}

TEST_P(BothModels, HugeSizesGiveTheSameRates) {
  const std::int64_t n = 1'000'000;
  const Array from{0, n}, to{1, n};
  expect(loop(n * n, {a(c0), b.store(c0)}), 1e12, 2, 16, 8);
  expect(loop(n, {loop(n, {from(c0, c1), from(c0 + 2, c1), to.store(c0, c1)})}), 1e12, 2, 24, 8);
  expect(loop(n, {loop(c0, {from(c1, c0)})}), 5e11, 2, 64, 0);
}

TEST_P(BothModels, RandomIndicesMissAsMuchOfTheirSpanAsDoesNotFit) {
  Access gather = a(0);
  gather.scatter = Scatter{.span = Bytes{1 << 20}};
  expect(loop(300'000, {gather}), 300'000, 2, 48, 0);
  gather.scatter->locality = 1;
  expect(loop(1 << 17, {gather}), 1 << 17, 2, 8, 0);
}

INSTANTIATE_TEST_SUITE_P(Traffic, BothModels, ::testing::Values(analytic_traffic, simulated_traffic),
                         [](const auto& model) { return model.index == 0 ? "analytic" : "simulated"; });

}  // namespace
}  // namespace cyclecast::testing
