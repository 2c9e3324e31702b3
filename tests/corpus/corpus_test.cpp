// Holds every kernel of the corpus against a real run's counts and against the cache simulator.
#include "tests/corpus/corpus.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "tests/cache/agreement.hpp"

namespace cyclecast::testing {
namespace {

struct CorpusTally {
  int exact = 0, by_data = 0, uncounted = 0;
  Agreement traffic;
};

void check_iterations(const CorpusKernel& kernel, const std::map<int, std::set<double>>& counts,
                      CorpusTally& tally) {
  for (int index = 0; index < kernel.loops.size(); ++index) {
    const PlannedLoop& loop = kernel.loops[index];
    SCOPED_TRACE(fmt::format("{}, line {}", kernel.function, loop.site.position.line));
    ASSERT_TRUE(loop.core) << loop.core.unknown().sentence().text(plain_words);
    const auto counted = counts.find(loop.site.position.line);
    if (kernel.counted_by_data.contains(index)) {
      ++tally.by_data;
    } else if (counted == counts.end()) {
      tally.uncounted += loop.core->iterations.value > 0 ? 1 : 0;  // The loop is in a library.
    } else {
      EXPECT_TRUE(counted->second.contains(loop.core->iterations.value))
          << loop.core->iterations.value << " is not in " << ::testing::PrintToString(counted->second);
      ++tally.exact;
    }
  }
}

// The caches are small, so that these sizes reach every level.
void compare_traffic(const CorpusKernel& kernel, const Hierarchy& hierarchy, CorpusTally& tally) {
  const Agreement found = agreement(kernel.nests, hierarchy);
  for (const Agreement::Case& each : found.cases) {
    if (each.agrees) continue;
    fmt::print("{}, line {}, {} KiB L1, link {}: {:.0f} B analytic, {:.0f} B simulated{}\n", kernel.function,
               kernel.loops[each.account].site.position.line, hierarchy.caches.front().capacity.value / 1024,
               each.link, each.analytic, each.simulated, each.near_break ? ", near a break" : "");
  }
  tally.traffic.add(found);
}

TEST(Corpus, CountsAndTrafficAgreeWithRunsAndTheSimulator) {
  Hierarchy with_victim = scaled(small_caches(), 0.25);
  with_victim.caches.back().victim = true;
  const std::vector hierarchies{small_caches(), with_victim, sandy_bridge()};
  CorpusTally tally;
  for (const std::string& file : corpus_files()) {
    const auto counts = branch_counts(file);
    for (const CorpusKernel& kernel : corpus_kernels(file)) {
      check_iterations(kernel, counts, tally);
      for (const Hierarchy& hierarchy : hierarchies) compare_traffic(kernel, hierarchy, tally);
    }
  }
  fmt::print("Loops: {} held against a run, {} with trips from data, {} that the run cannot count\n",
             tally.exact, tally.by_data, tally.uncounted);
  const Agreement clear = tally.traffic.where(false), near_break = tally.traffic.where(true);
  fmt::print(
      "Traffic agrees in {:.1f}% of {} cases: {:.1f}% of {} clear of a break, {:.1f}% of {} near one\n",
      100 * tally.traffic.share(), tally.traffic.cases.size(), 100 * clear.share(), clear.cases.size(),
      100 * near_break.share(), near_break.cases.size());
  EXPECT_GT(tally.exact, 4 * (tally.by_data + tally.uncounted));
  EXPECT_GT(tally.traffic.cases.size(), 1000);
  EXPECT_GE(tally.traffic.share(), 0.85);
  EXPECT_GE(clear.share(), 0.95);
}

}  // namespace
}  // namespace cyclecast::testing
