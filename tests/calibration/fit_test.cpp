// Readings are made up from a known machine, which the fit must then find again.
#include "validation/calibration/fit.hpp"

#include <gtest/gtest.h>

#include "engine/machine/catalogue.hpp"
#include "engine/machine/machine_file.hpp"
#include "engine/support/error.hpp"
#include "tests/support/sandbox.hpp"
#include "validation/calibration/calibrate.hpp"
#include "validation/calibration/observation.hpp"

namespace cyclecast {
namespace {

const Target avx2_target{.isa = Isa::x86_64, .cpu = "haswell", .vector_bits = 256};

Host host_of(int domains, int cores_per_domain) {
  Host made{.model = "made up",
            .caches = {{Bytes{32 << 10}, Bytes{64}, 8, 1},
                       {Bytes{256 << 10}, Bytes{64}, 8, 1},
                       {Bytes{16 << 20}, Bytes{64}, 16, cores_per_domain, true}}};
  for (int i = 0; i < domains * cores_per_domain; ++i)
    made.cores.push_back({i, i / cores_per_domain, i / cores_per_domain});
  return made;
}

Machine truth_for(const Machine& outline) {
  Machine truth = outline;
  truth.clock = Hertz{2e9};
  truth.caches[1].bandwidth = BytesPerCycle{32};
  truth.caches[2].bandwidth = BytesPerCycle{16};
  truth.memory.bandwidth.load = BytesPerSecond{40e9};
  return truth;
}

// Two loads or one store of 32 bytes in each cycle.
Cycles first_level_time(const StreamingLoop& loop) {
  return {
      std::max({1.0 * (loop.loads + loop.updates), 2.0 * (loop.stores + loop.updates), 1.0 * loop.padding})};
}

Recording recording_on(const Machine& truth, const Machine& outline) {
  Recording recording{.clock = truth.clock};
  for (const Experiment& experiment : experiments_for(outline, true)) {
    TimedProbe& reading = recording.readings.emplace_back(TimedProbe{experiment, Cycles{42}});
    reading.clock = truth.clock;
    if (std::holds_alternative<StreamingLoop>(reading.loop))
      reading.cycles = first_level_time(reading.stream());
  }
  const Recording in_core = recording;
  for (TimedProbe& reading : recording.readings) {
    if (reading.purpose == Purpose::latency) {
      reading.cycles = Cycles{5.0 + 60.0 * reading.level};
    } else if (reading.purpose == Purpose::capacity &&
               reading.footprint > truth.caches[reading.level].size * 0.6) {
      TimedProbe beyond = reading;
      ++beyond.level;
      reading.cycles = Observation(truth, in_core, beyond).predicted(truth);
    } else if (reading.level > 0) {
      reading.cycles = Observation(truth, in_core, reading).predicted(truth);
    }
  }
  return recording;
}

TEST(Fit, FindsLinksThatTakeTurns) {
  const Machine outline = outline_of(host_of(1, 1), avx2_target);
  const Machine found = fitted(outline, recording_on(truth_for(outline), outline));
  EXPECT_NEAR(found.caches[1].bandwidth.value, 32, 0.3);
  EXPECT_NEAR(found.caches[2].bandwidth.value, 16, 0.2);
  EXPECT_FALSE(found.caches[2].overlap);
  EXPECT_FALSE(found.caches[2].victim);
  EXPECT_LT(found.residuals.at("links"), 0.01);
  EXPECT_GT(found.residuals.at("links.reversing.L3.duplex"), 0.05);
  // Halfway between the last size that fits and the first that does not.
  EXPECT_NEAR(found.caches[1].usable, (0.5 + 0.625) / 2, 0.01);
  EXPECT_DOUBLE_EQ(found.caches[1].latency.value, 64);
  EXPECT_DOUBLE_EQ(found.peak_double.fma.value, 84 * 8 / 42.0);
}

TEST(Fit, FindsFullDuplexAndOverlapAgainstItsStartingPoint) {
  const Machine outline = outline_of(host_of(1, 1), avx2_target);
  Machine truth = truth_for(outline);
  truth.caches[1].duplex = Duplex::full;
  truth.caches[2].overlap = true;
  const Machine found = fitted(outline, recording_on(truth, outline));
  EXPECT_EQ(found.caches[1].duplex, Duplex::full);
  EXPECT_TRUE(found.caches[2].overlap);
  EXPECT_NEAR(found.caches[2].bandwidth.value, 16, 0.2);
}

TEST(Fit, FindsTheClockThatWideArithmeticLeaves) {
  const Machine outline = outline_of(host_of(1, 2), avx2_target);
  Recording recording = recording_on(truth_for(outline), outline);
  for (TimedProbe& reading : recording.readings) {
    if (straining_bits(reading.loop) > 0) reading.clock *= 0.875;
  }
  const Machine found = fitted(outline, recording);
  EXPECT_DOUBLE_EQ(found.clock_share_256, 0.875);
  EXPECT_EQ(found.clock_share_512, 1);
  EXPECT_EQ(found.all_core_clock.value, 0);
}

TEST(Fit, FindsImperfectOverlap) {
  const Machine outline = outline_of(host_of(1, 8), avx2_target);
  Machine truth = truth_for(outline);
  truth.memory.one_core.load = {8e9};

  truth.refinements.overlap_loss = 0.1;
  const Machine found = fitted(outline, recording_on(truth, outline));

  EXPECT_NEAR(found.refinements.overlap_loss, 0.1, 0.03);
}

TEST(Fit, WritesALargeMachineThatLoadsBack) {
  Machine outline = outline_of(host_of(2, 64), avx2_target);
  outline.name = "large";
  const Machine found = rounded(fitted(outline, recording_on(truth_for(outline), outline)));
  EXPECT_NEAR(found.memory.bandwidth.load.value, 40e9, 0.4e9);
  EXPECT_GT(found.memory.remote.value, 0);
  EXPECT_EQ(found.topology, (Topology{2, 64, 1}));
  const Machine loaded = load_machine(Sandbox().write("large.toml", machine_toml(found)));
  EXPECT_EQ(loaded.caches, found.caches);
  EXPECT_EQ(loaded.memory, found.memory);
}

TEST(Experiments, GrowWithTheLogarithmOfTheCores) {
  const auto count = [](int cores) {
    return experiments_for(outline_of(host_of(1, cores), avx2_target), true).size();
  };
  EXPECT_LE(count(128), count(4) + 5);
}

TEST(Outline, CountsTheSmallestDomainThatTheMaskLeaves) {
  Host masked = host_of(2, 4);
  masked.cores.pop_back();
  EXPECT_EQ(outline_of(masked, avx2_target).topology, (Topology{2, 3, 1}));
}

TEST(Outline, RefusesAHostThatReportsNoCache) {
  EXPECT_THROW(static_cast<void>(outline_of(Host{.cores = {{}}}, avx2_target)), Unsupported);
}

}  // namespace
}  // namespace cyclecast
