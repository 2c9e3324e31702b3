#include "engine/model/ecm.hpp"

#include <gtest/gtest.h>

#include <cmath>
#include <filesystem>

#include "engine/machine/catalogue.hpp"
#include "engine/model/refinement_order.hpp"
#include "tests/model/example.hpp"

namespace cyclecast {
namespace {

class EcmModel : public testing::Test {
 protected:
  [[nodiscard]] double total(std::size_t links = 3) const {
    return ecm(machine, work, traffic, links).total.value;
  }

  // What the refinement with this word in its name adds.
  [[nodiscard]] double refinement(const std::string& word) const {
    for (const Refinement& term : ecm(machine, work, traffic, 3).refinements) {
      if (term.name.find(word) != std::string::npos) return term.cycles.value;
    }
    return 0;
  }

  // 10 cycles for a streamed line, 20 for an unprefetched one, 200 for a dependent one.
  void limit_one_core() {
    machine.memory.one_core.load = {12.8e9};
    machine.memory.latency = {100e-9};
  }

  Machine machine = round_machine();
  LoopWork work = one_line_of_work(1, 2);
  Traffic traffic = from_memory(lines(1, 1));  // A copy.
};

TEST_F(EcmModel, GivesThePublishedJacobiTerms) {
  machine = load_machine("xeon-e5-2680");
  machine.memory.bandwidth.copy = {40.8e9};  // That of the paper's node.
  const Ecm jacobi = ecm(machine, one_line_of_work(9.5, 8), {lines(3, 1), lines(1, 1), lines(1, 1)}, 3);
  EXPECT_DOUBLE_EQ(jacobi.transfers[0].value, 10);
  EXPECT_DOUBLE_EQ(jacobi.transfers[1].value, 6);
  EXPECT_NEAR(jacobi.transfers[2].value, 12.7, 0.05);
  EXPECT_NEAR(jacobi.textbook.value, 36.7, 0.05);
  EXPECT_EQ(jacobi.bottleneck.name, "L3-MEM");
}

TEST_F(EcmModel, AddsTheTermsThatDoNotOverlap) {
  EXPECT_DOUBLE_EQ(total(0), 2);
  EXPECT_DOUBLE_EQ(total(1), 2 + 3);
  EXPECT_DOUBLE_EQ(total(2), 2 + 3 + 6);
  EXPECT_DOUBLE_EQ(total(3), 2 + 3 + 6 + 12);
  EXPECT_EQ(ecm(machine, work, traffic, 0).bottleneck.name, "L1");
  EXPECT_TRUE(ecm(machine, work, traffic, 3).refinements.empty());
}

TEST_F(EcmModel, TakesTheLargestOfThoseThatDo) {
  machine.caches[0].overlap = machine.caches[1].overlap = true;
  EXPECT_DOUBLE_EQ(total(), 6 + 12);
  machine.memory.overlap = true;
  EXPECT_DOUBLE_EQ(total(), 12);
  work = one_line_of_work(30, 2);
  EXPECT_DOUBLE_EQ(total(), 30);
  EXPECT_EQ(ecm(machine, work, traffic, 3).bottleneck.name, "core");
}

TEST_F(EcmModel, TypesItsBottleneck) {
  EXPECT_EQ(ecm(machine, work, traffic, 0).bottleneck.kind, Bottleneck::Kind::loads_and_stores);
  const Bottleneck from_l3 = ecm(machine, work, traffic, 2).bottleneck;
  EXPECT_EQ(from_l3.kind, Bottleneck::Kind::link);
  EXPECT_EQ(from_l3.link, 1U);
  EXPECT_EQ(ecm(machine, one_line_of_work(30, 2), traffic, 3).bottleneck.kind, Bottleneck::Kind::arithmetic);
}

TEST_F(EcmModel, OnlyWaitsForUnforeseenMissesAreLatency) {
  limit_one_core();
  traffic = from_memory({.loaded = {128}, .scattered = {64}, .strided = {64}, .leaping = {64}});
  std::vector<bool> is_latency;
  for (const Refinement& term : ecm(machine, work, traffic, 3).refinements)
    is_latency.push_back(term.is_latency);
  EXPECT_EQ(is_latency, (std::vector{false, true, true}));  // Misses in flight, strided, scattered.
}

TEST(RefinementOrder, HasARuleForEveryFile) {
  const std::filesystem::directory_iterator files(CYCLECAST_SOURCE_DIR "/engine/model/refinements");
  EXPECT_EQ(std::ranges::distance(files), std::ssize(refinement_order));
}

TEST_F(EcmModel, CountsDuplexAndCleanEvictions) {
  traffic[1] = {.loaded = {128}, .evicted = {128}};
  EXPECT_DOUBLE_EQ(ecm(machine, work, traffic, 3).transfers[1].value, 8);
  machine.caches[2].duplex = Duplex::full;
  EXPECT_DOUBLE_EQ(ecm(machine, work, traffic, 3).transfers[1].value, 4);
  machine.caches[2].write_bandwidth = {16};
  EXPECT_DOUBLE_EQ(ecm(machine, work, traffic, 3).transfers[1].value, 8);
}

TEST_F(EcmModel, InterpolatesMemoryBandwidthByTheMix) {
  machine.memory.bandwidth = {
      .load = {32e9}, .triad = {25.6e9}, .update = {16e9}};  // 4, 5 and 8 cycles a line.
  const auto memory_term = [&](const LinkTraffic& mix) {
    return ecm(machine, work, from_memory(mix), 3).transfers[2].value;
  };
  EXPECT_DOUBLE_EQ(memory_term(lines(3, 1)), 5 * 5);
  EXPECT_DOUBLE_EQ(memory_term(lines(2, 1)), 4 * 5.5);    // A sixth of the way from triad to update.
  EXPECT_DOUBLE_EQ(memory_term(lines(18, 1)), 20 * 4.5);  // A quarter of triad's writes cost half as much.
  EXPECT_DOUBLE_EQ(memory_term({.streamed = {64}}), 8);
  machine.memory.bandwidth.non_temporal = {64e9};
  EXPECT_DOUBLE_EQ(memory_term({.loaded = {64}, .streamed = {64}}), 4 + 2);
}

TEST_F(EcmModel, EvasionSavesTheAllocatedLine) {
  machine.memory.evasion_one_core = 1;
  EXPECT_DOUBLE_EQ(refinement("evasion"), -4);
}

TEST_F(EcmModel, SplitsAndStartUpAddToTheCore) {
  machine.refinements = {.split_load = {1}, .split_store = {4}};
  work.split_loads = 2.0 / 8;
  work.split_stores = 1.0 / 8;
  work.start_up = {0.5};
  EXPECT_DOUBLE_EQ(refinement("short loops"), 4);
  EXPECT_DOUBLE_EQ(total(), 23 + 4);  // The splits hide behind the transfers ...
  machine.refinements.split_load = Cycles{15};
  EXPECT_DOUBLE_EQ(refinement("line-crossing"), 2 + 30 + 4 - 23);  // ... until they take longer.
}

TEST_F(EcmModel, OneCoreFetchesEachLineFromWhereItLies) {
  limit_one_core();
  machine.caches[2].one_core.load = {8};
  traffic = {lines(5), lines(5), lines(3)};
  EXPECT_DOUBLE_EQ(total(), 3 * 10 + 2 * 8);
  EXPECT_DOUBLE_EQ(refinement("misses in flight"), 46 - (2 + 5 + 10 + 12));
  EXPECT_DOUBLE_EQ(total(2), 5 * 8);
}

TEST_F(EcmModel, TimeOnTheChipFollowsTheClock) {
  limit_one_core();
  machine.memory.measured_at = machine.clock;
  machine.memory.on_chip = 0.5;
  machine.clock = {4e9};
  EXPECT_DOUBLE_EQ(total(), 3 * (5 + 10));
}

TEST_F(EcmModel, UnprefetchedMissesFollowLittlesLaw) {
  limit_one_core();
  traffic = from_memory({.loaded = {128}, .scattered = {64}, .strided = {64}, .leaping = {64}});
  EXPECT_DOUBLE_EQ(refinement("strided"), 10);
  EXPECT_DOUBLE_EQ(refinement("scattered"), 10);
  work.chases_pointers = true;
  EXPECT_DOUBLE_EQ(total(), 20 + 200);
}

TEST_F(EcmModel, PrefetchersMissExtraStreamsAndTheStartOfEach) {
  limit_one_core();
  machine.refinements.prefetch_streams = 16;
  machine.refinements.prefetch_start_up = {256};
  traffic = from_memory({.loaded = {24 * 64}, .streams = 24, .run = {1024}});
  EXPECT_DOUBLE_EQ(refinement("more streams"), 12 * 10);
  EXPECT_DOUBLE_EQ(refinement("start-up of prefetch"), 3 * 10);
}

TEST_F(EcmModel, AMeasuredSlowdownPricesTheStreamsPastTheLimit) {
  limit_one_core();
  machine.refinements.prefetch_streams = 16;
  machine.refinements.many_streams_slowdown = 1.5;
  traffic = from_memory({.loaded = {24 * 64}, .streams = 24});
  EXPECT_DOUBLE_EQ(refinement("more streams"), 12 * 5);
}

TEST_F(EcmModel, HitsInL2StallOnlyAmongMissesToMemory) {
  traffic = {lines(7, 1), lines(1, 1), lines(1, 1)};
  const double in_cache = total(2);
  machine.refinements.mixed_miss_stall = {4};
  EXPECT_DOUBLE_EQ(refinement("hits in L2"), 4 * (6.0 * 2) / (6 + 2));
  EXPECT_DOUBLE_EQ(total(2), in_cache);
}

TEST_F(EcmModel, OverlapIsLeastPerfectWhenTimesAreEqual) {
  limit_one_core();
  machine.refinements.overlap_loss = 0.2;
  work = one_line_of_work(30, 2);
  EXPECT_DOUBLE_EQ(total(), 36);
  work = one_line_of_work(90, 2);
  EXPECT_DOUBLE_EQ(total(), 92);
}

TEST_F(EcmModel, ACacheMayOverlapBetterThanMemory) {
  machine.refinements.overlap_loss = 0.5;
  machine.caches[0].overlap = true;
  machine.caches[1].one_core.load = {16};
  traffic = from_memory(lines(2));
  work = one_line_of_work(8, 0);
  EXPECT_DOUBLE_EQ(total(1), 12);
  machine.caches[1].overlap_loss = 0.125;
  machine.caches[1].fill_loss = 0.25;
  EXPECT_DOUBLE_EQ(total(1), 9);
  work = one_line_of_work(0, 8);
  EXPECT_DOUBLE_EQ(total(1), 10);
}

TEST_F(EcmModel, MoreStreamsFetchFasterButAMeasuredMixKeepsItsRate) {
  limit_one_core();
  machine.memory.one_core.copy = {12.8e9};
  machine.refinements.stream_gain = 0.2;
  traffic = from_memory({.loaded = {4 * 64}, .streams = 4});
  EXPECT_DOUBLE_EQ(total(), 40 * (1 - 0.2 * 0.75));
  traffic = from_memory({.loaded = {64}, .allocated = {64}, .written_back = {64}, .streams = 2});
  EXPECT_DOUBLE_EQ(total(), 30);
}

TEST_F(EcmModel, AShortStrideIsPrefetched) {
  machine.memory.latency = {100e-9};
  traffic = from_memory(lines(1));
  const double streamed = total();
  traffic = from_memory({.loaded = {64}, .strided = {64}});
  EXPECT_DOUBLE_EQ(total(), streamed);
}

TEST_F(EcmModel, MissesIntoOneSetTakeTurns) {
  const auto from_l2 = [&](double sets) {
    traffic = Traffic(machine.caches.size());
    traffic.front() = {.loaded = {8 * 64}, .strided = {8 * 64}, .crowded = {8 * 64 / sets}};
    return total();
  };
  const double spread = from_l2(64);
  machine.refinements.crowded_miss = {20};
  EXPECT_DOUBLE_EQ(from_l2(64), spread);
  EXPECT_GT(from_l2(1), 140);
  EXPECT_DOUBLE_EQ(from_l2(1) - from_l2(2), 80);
}

TEST_F(EcmModel, ScatteredMissesLengthenChains) {
  machine.caches[0].latency = {4};
  machine.caches[1].latency = {24};
  traffic = from_memory({.loaded = {64}, .scattered = {64}});
  work = one_line_of_work(50, 2);
  work.chain = {.latency = {100}, .iterations = {8}, .in_flight = 2};
  // One miss for each chain, at random, leaves 1/e of the chains without any.
  EXPECT_NEAR(total(1), (100 + 20 * (1 - std::exp(-1))) / 2, 1e-9);
}

TEST_F(EcmModel, ALoopThatNeverRunsHasItsInCoreTime) {
  work.iterations = {};
  EXPECT_DOUBLE_EQ(total(), 2);
}

}  // namespace
}  // namespace cyclecast
