// Costs and dependencies of single instructions. The machine files name the sources of the figures.
#include "tests/cases/report.hpp"

namespace cyclecast {
namespace {

using ::testing::HasSubstr;

double cycles_of_trip(const std::string& input, const std::string& machine,
                      const std::vector<std::string>& options = {}) {
  return first_loop_of(input, machine, options).at("core_cycles_per_trip");
}

TEST(InstructionCases, ChainsFollowWhatAnInstructionReallyReads) {
  EXPECT_DOUBLE_EQ(cycles_of_trip("adc_inc.s", "xeon-6148"), 4);  // inc and dec leave the carry alone.
  EXPECT_DOUBLE_EQ(cycles_of_trip("popcnt_dest.s", "xeon-6148"), 12);
  EXPECT_LE(cycles_of_trip("popcnt_dest.s", "xeon-8470-snc"), 4.5);
  EXPECT_DOUBLE_EQ(cycles_of_trip("ternlog_ones.s", "epyc-9654"), 10);
  EXPECT_DOUBLE_EQ(cycles_of_trip("compress_zero_mask.s", "epyc-9755"), 5);
}

TEST(InstructionCases, MnemonicsCorrectLlvmsFigures) {
  EXPECT_LE(cycles_of_trip("add_immediates.s", "xeon-8470-snc"), 4);
  EXPECT_GE(cycles_of_trip("compress_store.s", "epyc-9654"), 42);
  EXPECT_DOUBLE_EQ(cycles_of_trip("div32.s", "xeon-6148"), 29);
  EXPECT_DOUBLE_EQ(cycles_of_trip("fadda.s", "a64fx"), 72);
  EXPECT_DOUBLE_EQ(cycles_of_trip("fadda.s", "grace"), 4);
}

TEST(InstructionCases, ALockHasItsPrice) {
  const auto loop = first_loop_of("lock_add.s", "epyc-7543");
  EXPECT_EQ(loop.at("core_cycles_per_trip"), 8);
  EXPECT_EQ(loop.at("core").at("limiter"), "atomic instructions");
  EXPECT_DOUBLE_EQ(cycles_of_trip("lock_add.s", "xeon-8470-snc"), 19);
}

TEST(InstructionCases, OperandsThatDecideWidenTheRange) {
  for (const auto& [input, machine, fastest, slowest] : {std::tuple{"a64_divide.s", "graviton3", 10.0, 40.0},
                                                         {"pext_chain.s", "epyc-7452", 18.0, 300.0},
                                                         {"pext_stream.s", "epyc-7452", 36.0, 600.0}}) {
    SCOPED_TRACE(input);
    const auto report = report_on(input, machine, {"-p", "n=1000"});
    EXPECT_EQ(report.at("loops").at(0).at("core_cycles_per_trip"), fastest);
    EXPECT_THAT(report.at("diagnostics").dump(), HasSubstr("operands-decide"));
    EXPECT_NEAR(report.at("seconds_range").at(1).get<double>() / report.at("seconds").get<double>(),
                slowest / fastest, 0.1 * slowest / fastest);
  }
}

TEST(InstructionCases, AUserCanPriceAnyMnemonic) {
  EXPECT_DOUBLE_EQ(
      cycles_of_trip("pext_chain.s", "epyc-7452", {"--set", "core.instructions.pext.latency=50cy"}), 50);
}

TEST(InstructionCases, AVeryLongChainStillCounts) {
  EXPECT_NEAR(first_loop_of("long_chain.s", "xeon-6148").at("cycles_per_cl"), 39550, 400);
}

TEST(InstructionCases, ACalleeWithALoopIsNamedNotFree) {
  const auto loop = report_on("callee_loop.s", "xeon-6148", {"-f", "k"}, 1).at("loops").at(0);
  EXPECT_EQ(loop.at("status"), "unsupported");
  EXPECT_THAT(loop.at("diagnostics").dump(), HasSubstr("slow"));
}

TEST(InstructionCases, NoLoopLiesAboveTheHighestRoof) {
  const Sandbox sandbox;
  EXPECT_DOUBLE_EQ(cycles_of_trip("fma_and_add.s", "epyc-7543", {"--plot", sandbox.path("roof.svg")}), 4);
  EXPECT_THAT(read_text(sandbox.path("roof.svg")), testing::ContainsRegex("FMA and add[^<]*67\\.2"));
}

}  // namespace
}  // namespace cyclecast
