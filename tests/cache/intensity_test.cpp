// How the work per byte from memory grows with the cache (Kung, ISCA 1986).
#include <gtest/gtest.h>

#include "engine/cache/reuse.hpp"
#include "tests/cache/agreement.hpp"
#include "tests/cache/kernels.hpp"

namespace cyclecast::testing {
namespace {

struct Tiled {
  Nests program;
  double updates = 0;
};

constexpr std::int64_t tiles = 64;

// Whole lines, and an odd number of them, so that the rows of a tile spread over the sets.
std::int64_t pitch_for(std::int64_t columns) { return 8 * ((columns / 8) | 1); }

Tiled tiled_product(std::int64_t tile) {
  const std::int64_t n = tiles * tile, pitch = pitch_for(n);
  const Array a{0, pitch}, b{1, pitch}, c{2, pitch};
  const Index i = c0 * tile + c3, j = c1 * tile + c5, k = c2 * tile + c4;
  const Loop block = loop(tile, {loop(tile, {a(i, k), loop(tile, {b(k, j), c(i, j), c.store(i, j)})})});
  return {program_of({loop(tiles, {loop(tiles, {loop(tiles, {block})})})}), std::pow(n, 3)};
}

// Each tile makes half as many steps as it is wide, and moves back by a row and a column with each.
Tiled time_tiled_stencil(std::int64_t tile) {
  const std::int64_t n = tiles * tile, steps = tile / 2;
  const Array a{0, pitch_for(n + tile)};
  const Index j = c0 * tile + c3 - c2 + steps, i = c1 * tile + c4 - c2 + steps;
  const Loop step =
      loop(tile, {loop(tile, {a(j - 1, i), a(j + 1, i), a(j, i - 1), a(j, i + 1), a.store(j, i)})});
  return {program_of({loop(tiles, {loop(tiles, {loop(steps, {step})})})}), 1.0 * n * n * steps};
}

Tiled one_sweep(std::int64_t tile) {
  const std::int64_t n = tiles * tile, pitch = pitch_for(n + 8);
  const Array a{0, pitch}, b{1, pitch};
  const Index j = c0 * tile + c2 + 1, i = c1 * tile + c3 + 1;
  const Loop block =
      loop(tile, {loop(tile, {a(j - 1, i), a(j + 1, i), a(j, i - 1), a(j, i + 1), b.store(j, i)})});
  return {program_of({loop(tiles, {loop(tiles, {block})})}), 1.0 * n * n};
}

// With the best tiles, among those that make the arrays far larger than the cache.
double updates_per_byte(Tiled (*kernel)(std::int64_t), double cache_bytes) {
  const Hierarchy hierarchy{.caches = {{Bytes{cache_bytes}, 16}}};
  const double side = std::sqrt(cache_bytes / 8);
  double best = 0;
  for (int step = 0; step < 22; ++step) {  // From a quarter of the side to twice it.
    const double tile = side / 4 * std::pow(1.1, step);
    const Tiled tiled = kernel(8 * std::llround(tile / 8));
    best = std::max(best, tiled.updates / moved(analytic_traffic(tiled.program, hierarchy, Start::warm), 0));
  }
  return best;
}

void expect_exponent(Tiled (*kernel)(std::int64_t), double exponent) {
  for (const double cache : {0x1p18, 0x1p22}) {
    const double growth = updates_per_byte(kernel, 16 * cache) / updates_per_byte(kernel, cache);
    EXPECT_NEAR(std::log(growth) / std::log(16), exponent, 0.05) << cache;
  }
}

TEST(Intensity, OfATiledProductGrowsAsTheRootOfTheCache) { expect_exponent(tiled_product, 0.5); }
TEST(Intensity, OfATimeTiledStencilGrowsAsTheRootOfTheCache) { expect_exponent(time_tiled_stencil, 0.5); }
TEST(Intensity, OfOneSweepDoesNotGrow) { expect_exponent(one_sweep, 0); }

TEST(Intensity, OfTilesIsTheSimulators) {
  const Hierarchy hierarchy{.caches = {{Bytes{64 << 10}, 16}}};
  for (const auto kernel : {tiled_product, time_tiled_stencil, one_sweep}) {
    const Nests program = kernel(32).program;
    const double simulated = moved(simulated_traffic(program, hierarchy, Start::warm), 0);
    EXPECT_NEAR(moved(analytic_traffic(program, hierarchy, Start::warm), 0) / simulated, 1, 0.1);
  }
}

// The analysis takes time in proportion to the reuses that it lists.
TEST(Effort, DoesNotGrowWithTheSizes) {
  const auto reuses = [](const Nests& program) {
    return find_reuses(Outline(program, Bytes{64}), Bytes{64}).list.size();
  };
  const auto small = dense_kernels(101), large = dense_kernels(100'000'001);
  for (std::size_t i = 0; i < small.size(); ++i) {
    EXPECT_LE(reuses(large[i].program), 1.5 * reuses(small[i].program)) << small[i].name;
  }
}

}  // namespace
}  // namespace cyclecast::testing
