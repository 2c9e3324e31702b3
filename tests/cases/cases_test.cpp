// Small inputs with known answers. Each shows a kind of fault that other tools have had.
#include "tests/cases/report.hpp"
#include "tests/support/sandbox.hpp"

namespace cyclecast {
namespace {

using Json = nlohmann::json;

const std::string zen4 = "epyc-9654", skylake = "xeon-6148", sapphire_rapids = "xeon-8470-snc",
                  sandy_bridge = "xeon-e5-2680";

Json loop_in(const std::string& input, const std::string& machine,
             const std::vector<std::string>& options = {}) {
  const auto loops = report_on(input, machine, options).at("loops");
  EXPECT_EQ(loops.size(), 1U) << input;
  return loops.at(0);
}

// In plus out, per iteration.
double bytes_on(const Json& loop, const std::string& link) {
  for (const auto& each : loop.at("traffic")) {
    if (each.at("link") == link)
      return each.at("bytes_in").get<double>() + each.at("bytes_out").get<double>();
  }
  throw std::out_of_range(link);
}

auto about(double value, double share = 0.02) { return testing::DoubleNear(value, share * value); }

struct KnownTime {
  std::string input, machine;
  double cycles = 0;
};

// Zen 4's were measured; the others are from instruction tables.
TEST(AssemblyCases, CyclesPerTrip) {
  const std::vector<KnownTime> known{{"div_zmm.s", zen4, 18},
                                     {"div_zmm.s", sapphire_rapids, 32},
                                     {"gather_ymm.s", zen4, 5},
                                     {"gather_ymm.s", sapphire_rapids, 2},
                                     {"fma_zmm.s", zen4, 12},
                                     {"fma_zmm.s", "epyc-9755", 6},
                                     {"fma_zmm.s", "xeon-8360y-snc", 6},
                                     {"fma_zmm.s", sapphire_rapids, 6},
                                     {"mem_recurrence.s", zen4, 12},
                                     {"mem_no_recurrence.s", zen4, 1},
                                     {"issue_width.s", skylake, 5.75},
                                     {"issue_width.s", zen4, 2},
                                     {"iaca_bytes.s", zen4, 3}};
  for (const auto& [input, machine, cycles] : known)
    EXPECT_THAT(loop_in(input, machine).at("core_cycles_per_trip").get<double>(), about(cycles, 0.1))
        << input << " on " << machine;
}

TEST(AssemblyCases, BothArmsOfABranchAreReported) {
  const auto loop = loop_in("branch_arms.s", zen4);
  std::vector<double> cycles;
  for (const auto& arm : loop.at("core").at("per_trip").at("arms")) cycles.push_back(arm.at("cycles"));
  EXPECT_THAT(cycles, testing::UnorderedElementsAre(about(9, 0.1), about(2.5, 0.2)));
}

TEST(AssemblyCases, IntelSyntax) {
  const auto loop = loop_in("intel_syntax.s", zen4);
  EXPECT_EQ(loop.at("instructions"), 6);
  EXPECT_EQ(loop.at("iterations_per_trip"), 8);
  EXPECT_EQ(loop_in("intel_movsx.s", zen4).at("instructions"), 5);
}

TEST(AssemblyCases, MarkersLeaveTheRestOut) {
  EXPECT_EQ(loop_in("iaca_bytes.s", zen4).at("instructions"), 4);
  const auto loop = loop_in("a64_markers.s", "grace");
  EXPECT_EQ(loop.at("instructions"), 5);
  EXPECT_EQ(loop.at("flops_per_iteration").get<double>() * loop.at("iterations_per_trip").get<double>(), 4);
  EXPECT_THAT(loop.at("core").at("critical_recurrence").dump(), testing::HasSubstr("fmla v0.2d"));
}

TEST(AssemblyCases, ASpillIsNoStream) {
  const auto loop = loop_in("unroll_negsub.s", sandy_bridge);
  EXPECT_EQ(loop.at("iterations_per_trip"), 16);
  EXPECT_THAT(bytes_on(loop, "L3-MEM"), about(24));
}

TEST(AssemblyCases, NonTemporalStoresAllocateNothing) {
  const auto loop = loop_in("nt_copy.s", sandy_bridge);
  EXPECT_THAT(bytes_on(loop, "L3-MEM") * loop.at("iterations_per_trip").get<double>(), about(128));
}

TEST(SourceCases, SixteenFloatsFillALine) {
  const auto loop = loop_in("float_scale.c", sandy_bridge, {"-p", "n=100000000"});
  EXPECT_EQ(loop.at("iterations_per_cl"), 16);
  EXPECT_THAT(bytes_on(loop, "L3-MEM"), about(12));
}

TEST(SourceCases, AColumnOfStoresIsReusedOnlyInALargerCache) {
  const auto loop = loop_in("column_store.c", sandy_bridge);
  EXPECT_THAT(bytes_on(loop, "L1-L2"), about(136));
  EXPECT_THAT(bytes_on(loop, "L3-MEM"), about(24));
}

TEST(SourceCases, AnInvariantCoefficientIsNoStream) {
  const auto loop = loop_in("invariant_coeff.c", sandy_bridge, {"-p", "m=2000", "-p", "n=100000"});
  EXPECT_THAT(bytes_on(loop, "L1-L2"), about(24));
  EXPECT_THAT(bytes_on(loop, "L3-MEM"), about(8));
}

TEST(SourceCases, OnlyAStoreElsewhereAllocates) {
  const auto loops = report_on("write_allocate.c", sandy_bridge, {"-p", "n=1073741824"}).at("loops");
  EXPECT_EQ(loops.at(0).at("iterations"), 1 << 30);
  EXPECT_THAT(bytes_on(loops.at(0), "L3-MEM"), about(24));
  EXPECT_THAT(bytes_on(loops.at(1), "L3-MEM"), about(16));
}

TEST(SourceCases, ACopyBecomesMemcpy) {
  const auto loop = loop_in("zero_flop.c", sandy_bridge, {"-p", "n=100000000"});
  EXPECT_EQ(loop.at("flops_per_iteration"), 0);
  EXPECT_GT(loop.at("seconds").get<double>(), 0);
  EXPECT_THAT(loop.dump(), testing::HasSubstr("memcpy"));
}

TEST(SourceCases, AnUnknownCallWithholdsTheTotalUntilItIsPriced) {
  const auto report = report_on("call_in_loop.c", sandy_bridge, {"-p", "n=1000"}, 1);
  EXPECT_TRUE(report.at("seconds").is_null());
  EXPECT_THAT(report.at("loops").at(0).at("reason").get<std::string>(), testing::HasSubstr("--call weight="));
  EXPECT_THAT(loop_in("call_in_loop.c", sandy_bridge, {"-p", "n=1000", "--call", "weight=100"})
                  .at("cycles_per_cl")
                  .get<double>(),
              about(800, 0.1));
}

TEST(SourceCases, AMarkerInTheSourceLeavesTheScalarLoop) {
  const auto per_instruction = [](const Json& loop) {
    return loop.at("iterations_per_trip").get<double>() / loop.at("instructions").get<double>();
  };
  EXPECT_GT(per_instruction(loop_in("marker_devectorises.c", skylake, {"-p", "n=100000"})), 1);
  EXPECT_LT(per_instruction(loop_in("marker_devectorises.c", skylake, {"-p", "n=100000", "--", "-DMARK"})),
            0.34);
}

TEST(SourceCases, AVictimCacheAlsoTakesCleanLines) {
  for (const auto& [machine, bytes] : {std::pair{skylake, 16.0}, {sandy_bridge, 8.0}}) {
    const auto loop = loop_in("victim_read.c", machine, {"-p", "n=1048576"});
    EXPECT_THAT(bytes_on(loop, "L2-L3"), about(bytes)) << machine;
    EXPECT_EQ(bytes_on(loop, "L3-MEM"), 0) << machine;
  }
}

TEST(SourceCases, OnlyLoadsThatRemainCanCrossALine) {
  const auto in_l1 = [](const std::string& cost) {
    const auto loop =
        loop_in("three_point.c", zen4, {"-p", "n=1024", "--set", "refinements.split_load=" + cost});
    return loop.at("ecm_refined").at("L1").get<double>();
  };
  EXPECT_THAT(in_l1("20 cy") - in_l1("10 cy"), about(20));
}

TEST(SourceCases, AShortLastTileCountsExactly) {
  EXPECT_EQ(loop_in("tiled.c", sandy_bridge).at("iterations"), 1'000'000);
}

TEST(SourceCases, FortranLayersBreakWhereFourColumnsNoLongerFit) {
  const auto loop = loop_in("layers.f90", sandy_bridge, {"-p", "n=4000", "-p", "m=10000"});
  EXPECT_THAT(bytes_on(loop, "L1-L2"), about(40));
  EXPECT_THAT(bytes_on(loop, "L2-L3"), about(24));
}

}  // namespace
}  // namespace cyclecast
