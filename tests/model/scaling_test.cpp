#include "engine/model/scaling.hpp"

#include <gtest/gtest.h>

#include "engine/machine/catalogue.hpp"
#include "engine/model/roofline.hpp"
#include "tests/model/example.hpp"

namespace cyclecast {
namespace {

// One core takes 2 + 2 + 4 + 8 = 16 cycles, of which memory has 8.
class Scaling : public testing::Test {
 protected:
  [[nodiscard]] TeamTime on(const Team& team) const { return team_time(machine, work, traffic, team); }
  [[nodiscard]] double total(const Team& team) const { return on(team).total.value; }

  Machine machine = round_machine();
  LoopWork work = one_line_of_work(1, 2);
  Traffic traffic = from_memory(lines(2));
};

TEST_F(Scaling, TheLargestOfUnequalDomainsSetsThePace) {
  machine.topology.domains_per_socket = 3;
  // Three of a socket's eight cores share a domain, and each line keeps it busy for 8 cycles.
  EXPECT_DOUBLE_EQ(total({8}), 3.0 * 8 / 8);
  machine.topology.largest_domain = 4;
  EXPECT_DOUBLE_EQ(total({8}), 4.0 * 8 / 8);
}

TEST_F(Scaling, TheKneeIsSoft) {
  EXPECT_DOUBLE_EQ(total({1}), 16);
  EXPECT_DOUBLE_EQ(total({2}), (16 + 0.5 * 4) / 2);
  EXPECT_DOUBLE_EQ(on({2}).utilisation, 8.0 / 9);
  EXPECT_DOUBLE_EQ(total({8}), 8);
  EXPECT_EQ(on({8}).bottleneck.name, "L3-MEM");
  machine.memory.knee = 0;
  EXPECT_DOUBLE_EQ(total({2}), 8);
}

TEST_F(Scaling, TheFullestDomainSetsThePace) {
  EXPECT_DOUBLE_EQ(total({10}), 8 * 8.0 / 10);
  EXPECT_DOUBLE_EQ(total({16}), 4);
  EXPECT_DOUBLE_EQ(total({2, Placement::spread}), 8);
  EXPECT_DOUBLE_EQ(total({8, Placement::spread}), 4);
}

TEST_F(Scaling, ManyStreamsSlowSaturatedMemoryButNotItsRoofline) {
  machine.refinements.stream_loss = 0.01;
  traffic[2].streams = 4;
  EXPECT_DOUBLE_EQ(total({8}), 8);
  traffic[2].streams = 29;
  EXPECT_DOUBLE_EQ(total({8}), 10);
  EXPECT_DOUBLE_EQ(roofline(machine, work, traffic, {8}).levels.back().bandwidth.value, 32e9);
}

TEST_F(Scaling, SerialFirstTouchLeavesOneDomain) {
  const Team team{.cores = 16, .first_touch = FirstTouch::serial};
  EXPECT_DOUBLE_EQ(total(team), 8);
  machine.memory.remote = {8e9};
  EXPECT_DOUBLE_EQ(total(team), 16);  // Half the lines, at a quarter of the rate.
}

TEST_F(Scaling, CacheGroupsHaveLimitsOfTheirOwn) {
  machine.caches[2].shared_by = 4;
  machine.memory.cache_group.load = {20e9};
  EXPECT_DOUBLE_EQ(total({4}), 12.8);
  EXPECT_DOUBLE_EQ(total({8}), 8);
  traffic[2] = {};
  machine.caches[2].shared_bandwidth = {32};
  EXPECT_DOUBLE_EQ(total({4}), 4);
  EXPECT_EQ(on({4}).bottleneck.name, "L2-L3");
}

TEST_F(Scaling, EvasionSetsInWithAFullDomain) {
  traffic = from_memory(lines(1, 1));
  machine.memory.evasion_saturated = 1;
  EXPECT_DOUBLE_EQ(total({1}), 23);
  EXPECT_DOUBLE_EQ(total({8}), 8);
}

TEST_F(Scaling, CoreBoundLoopsFeelTheClockAndUnevenShares) {
  work = one_line_of_work(160, 2);
  traffic = from_memory({});
  EXPECT_DOUBLE_EQ(total({16}), 10);
  work.parallel_trips = 20;
  EXPECT_DOUBLE_EQ(total({16}), 16);  // Some cores get 2 of the 20 trips.
  work.parallel_trips = 4;
  EXPECT_DOUBLE_EQ(total({16}), 40);
  work.parallel_trips = 0;
  machine.all_core_clock = {1e9};
  EXPECT_DOUBLE_EQ(total({16}), 20);
  work.parallel = false;
  EXPECT_DOUBLE_EQ(total({16}), 160);
}

TEST_F(Scaling, ForksDecideSmallLoops) {
  machine.fork = {{0.1e-6}, {1e-6}, {4e-6}};
  work.forks = 1;
  EXPECT_DOUBLE_EQ(total({1}), 16 + 200);
  EXPECT_DOUBLE_EQ(on({4}).synchronisation.value, 4000);  // A third of the doublings from 2 to 16.
  EXPECT_EQ(on({4}).bottleneck.name, "synchronisation");
  EXPECT_EQ(on({4}).bottleneck.kind, Bottleneck::Kind::synchronisation);
}

TEST_F(Scaling, PlacementDecidesWhoSharesACache) {
  EXPECT_EQ(hierarchy_of(machine, {6}).caches[2].sharers, 6);
  EXPECT_EQ(hierarchy_of(machine, {6, Placement::spread}).caches[2].sharers, 3);
  EXPECT_EQ(hierarchy_of(machine, {12}).caches[2].sharers, 8);
  EXPECT_EQ(hierarchy_of(machine, {12}).caches[1].sharers, 1);
}

TEST_F(Scaling, NoCatalogueMachineSlowsAStreamByAddingCoresToItsDomain) {
  for (const std::string& name : catalogue_names()) {
    machine = load_machine(name, {"all_core_clock=2GHz", "clock=2GHz"});
    traffic.assign(machine.caches.size(), lines(3, 1));
    for (int cores = 2; cores <= machine.topology.cores_per_domain(); ++cores) {
      EXPECT_LE(total({cores}), total({cores - 1}) * (1 + 1e-9)) << name << " on " << cores;
    }
  }
}

// Two sockets of 8 cores at 2.6 GHz, 8 flop/cy each. CSR moves 12 bytes for 2 flops.
TEST(Roofline, BoundsSpmvByTheBandwidthThatThePagesAllow) {
  Machine machine = round_machine();
  machine.clock = {2.6e9};
  machine.peak_double.fma = {};
  machine.memory = {.bandwidth = {.load = {37.1e9}}, .unbalanced = {31.32e9}};
  LoopWork spmv = one_line_of_work(2, 2);
  spmv.flops = {2};
  spmv.core_loads = {20};
  const Traffic traffic = from_memory({.loaded = {8 * 12}});

  const Roofline balanced = roofline(machine, spmv, traffic, {16});
  EXPECT_DOUBLE_EQ(ceilings(machine, {16}, 8).compute.back().rate.value, 332.8e9);
  EXPECT_DOUBLE_EQ(balanced.levels.front().intensity->value, 0.1);
  EXPECT_DOUBLE_EQ(balanced.levels.back().intensity->value, 1.0 / 6);
  EXPECT_NEAR(balanced.flops.value, 12.4e9, 0.05e9);
  EXPECT_EQ(balanced.bound, "MEM");
  EXPECT_FALSE(balanced.core_bound);
  EXPECT_NEAR(roofline(machine, spmv, traffic, {.cores = 16, .first_touch = FirstTouch::serial}).flops.value,
              5.2e9, 0.05e9);
}

TEST(Roofline, UsesTheBandwidthOfTheCoresAskedFor) {
  Machine machine = round_machine();
  machine.memory.one_core.load = {12.8e9};
  const Roofline one = roofline(machine, one_line_of_work(1, 1), from_memory(lines(1)), {1});
  EXPECT_DOUBLE_EQ(one.levels.back().bandwidth.value, 12.8e9);
  EXPECT_DOUBLE_EQ(one.limit.value, 1.6e9);  // Without flops, iterations still have a rate.
  EXPECT_EQ(one.flops.value, 0);
  EXPECT_DOUBLE_EQ(ceilings(machine, {1}, 4).compute.back().rate.value, 64e9);
}

TEST(Roofline, ALoopWithoutTrafficIsBoundByTheCore) {
  const Roofline roof = roofline(round_machine(), one_line_of_work(8, 0), from_memory({}), {2});
  EXPECT_FALSE(roof.levels.back().intensity);
  EXPECT_EQ(roof.bound, "core");
  EXPECT_TRUE(roof.core_bound);
  EXPECT_DOUBLE_EQ(roof.limit.value, 4e9);
}

}  // namespace
}  // namespace cyclecast
