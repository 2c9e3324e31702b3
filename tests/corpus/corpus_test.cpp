// A few files run with the other tests. For all of them, and the totals:
//   corpus_tests --gtest_also_run_disabled_tests --gtest_filter='*Whole*'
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
  for (const auto& [account, link, analytic, simulated] : found.outside) {
    fmt::print("{}, line {}, link {}: {:.0f} B analytic, {:.0f} B simulated\n", kernel.function,
               kernel.loops[account].site.position.line, link, analytic, simulated);
  }
  tally.traffic.add(found);
}

void check_corpus(const std::vector<std::string>& files, const std::vector<Hierarchy>& hierarchies) {
  CorpusTally tally;
  for (const std::string& file : files) {
    const auto counts = branch_counts(file);
    for (const CorpusKernel& kernel : corpus_kernels(file)) {
      check_iterations(kernel, counts, tally);
      for (const Hierarchy& hierarchy : hierarchies) compare_traffic(kernel, hierarchy, tally);
    }
  }
  fmt::print("Loops: {} held against a run, {} with trips from data, {} that the run cannot count\n",
             tally.exact, tally.by_data, tally.uncounted);
  fmt::print("Traffic: {} cases within 10%, {} outside, {} near a break\n", tally.traffic.within,
             tally.traffic.outside.size(), tally.traffic.near_break);
  EXPECT_GT(tally.exact, 4 * (tally.by_data + tally.uncounted));
  EXPECT_GE(tally.traffic.share(), 0.95);
}

TEST(Corpus, CountsAndTrafficAgreeWithRunsAndTheSimulator) {
  check_corpus({"time_loops.c", "tiles_and_strides.c", "hydro_lagrange.f90"}, {small_caches()});
}

TEST(Corpus, DISABLED_Whole) {
  Hierarchy with_victim = scaled(small_caches(), 0.25);
  with_victim.caches.back().victim = true;
  check_corpus(corpus_files(), {small_caches(), with_victim, sandy_bridge()});
}

}  // namespace
}  // namespace cyclecast::testing
