// Times derived by hand from the ports and latencies of each core.
#include "engine/core/core_time.hpp"

#include <gmock/gmock.h>

#include "engine/core/diagnostics.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/machine/machine_file.hpp"
#include "tests/assembly/snippets.hpp"
#include "tests/machine/refusal.hpp"

namespace cyclecast {
namespace {

CoreTime timed(const Machine& machine, const std::string& body, const CoreOptions& options = {}) {
  return core_time(assembled(counted(body, machine.target.isa), machine.target), 1, machine.core, options);
}

const Machine& haswell() {
  static const Machine machine = load_machine("xeon-e5-2695v3");
  return machine;
}

std::string times_over(int count, const std::string& lines) {
  return ".rept " + std::to_string(count) + "\n" + lines + "\n.endr\n";
}

auto is_unsupported(const std::string& part) {
  return testing::ThrowsMessage<Unsupported>(testing::HasSubstr(part));
}

TEST(Ports, SandyBridgeLoadsHalfAVectorPerCycleOnEachPort) {
  const auto time = timed(load_machine("xeon-e5-2680"), times_over(8, "vmovupd (%rsi), %ymm0"));
  EXPECT_DOUBLE_EQ(time.non_overlapping.value, 8);
  EXPECT_LT(time.overlapping.value, 3);
  EXPECT_EQ(time.limiter, "the load ports");
}

TEST(Ports, HaswellsIndexedStoreTakesALoadsPort) {
  const std::string loads = "vmovupd (%rsi), %ymm0\nvmovupd (%rdx), %ymm1\n";
  EXPECT_DOUBLE_EQ(timed(haswell(), times_over(4, loads + "vmovupd %ymm0, (%rdi)")).total.value, 4);
  EXPECT_DOUBLE_EQ(timed(haswell(), times_over(4, loads + "vmovupd %ymm0, (%rdi,%rax)")).total.value, 6);
}

TEST(Ports, PressureAddsUpByInstruction) {
  for (const auto& port : timed(haswell(), "vaddpd (%rsi), %ymm1, %ymm0\nvmulpd %ymm0, %ymm0, %ymm2").ports) {
    double sum = 0;
    for (const double cycles : port.by_instruction) sum += cycles;
    EXPECT_NEAR(sum, port.busy.value, 1e-6) << port.port;
  }
}

TEST(Ports, CorrectionsReplaceLlvmsFigures) {
  Machine machine = haswell();
  machine.core.instructions[*InstructionClass::named("multiply_256")] = {.throughput = Cycles{3}};
  machine.core.instructions[*InstructionClass::named("store")] = {.stalls_loads = Cycles{0.5}};
  EXPECT_DOUBLE_EQ(timed(machine, times_over(2, "vmulpd %ymm1, %ymm2, %ymm0")).total.value, 6);
  EXPECT_DOUBLE_EQ(timed(machine, times_over(4, "vmulpd %xmm1, %xmm2, %xmm0")).total.value, 2);
  EXPECT_DOUBLE_EQ(timed(machine, "vmovsd (%rsi), %xmm0\nvmovsd %xmm0, (%rdi)").non_overlapping.value, 1);
}

TEST(Ports, OnlyAStoreAfterAStoreIsInABurst) {
  Machine machine = haswell();
  machine.core.instructions[{InstructionKind::store}] = {.burst_stalls_loads = Cycles{0.25}};
  const std::string load = "vmovsd (%rsi), %xmm0\n", store = "vmovsd %xmm0, (%rdi)\n";
  EXPECT_DOUBLE_EQ(timed(machine, times_over(4, load + store)).non_overlapping.value, 2);
  EXPECT_DOUBLE_EQ(timed(machine, times_over(4, load) + times_over(4, store)).non_overlapping.value, 2.75);
}

TEST(Ports, ADivisionAlsoHoldsThePortsThatFeedIt) {
  EXPECT_NEAR(timed(load_machine("epyc-9654"),
                    "vdivpd %ymm1, %ymm2, %ymm3\n" + times_over(12, "vmulpd %ymm1, %ymm2, %ymm0"))
                  .total.value,
              7, 0.2);
}

TEST(Recurrences, AMemoryOperandAddsNothingToTheChain) {
  for (const auto* name : {"xeon-e5-2680", "xeon-e5-2695v3", "epyc-7451", "epyc-9654"}) {
    const auto time = timed(load_machine(name), "vaddsd (%rsi), %xmm0, %xmm0\nadd $8, %rsi");
    EXPECT_DOUBLE_EQ(time.total.value, 3) << name;
    EXPECT_THAT(time.critical_recurrence, testing::ElementsAre(0));
  }
}

TEST(Recurrences, ACycleOverSeveralTripsIsSharedAmongThem) {
  // A multiplication of 5 cy on a value that comes round every second trip.
  const auto swapped =
      timed(haswell(), "vmulsd %xmm0, %xmm7, %xmm2\nvmovapd %xmm1, %xmm0\nvmovapd %xmm2, %xmm1");
  EXPECT_DOUBLE_EQ(swapped.recurrence.value, 2.5);
  // The same with 6 cy of forwarding, read back after one, two and four trips.
  for (const int trips : {1, 2, 4}) {
    const auto body =
        "vmulsd (%rsi), %xmm7, %xmm0\nvmovsd %xmm0, " + std::to_string(8 * trips) + "(%rsi)\nadd $8, %rsi";
    EXPECT_DOUBLE_EQ(timed(haswell(), body).recurrence.value, 11.0 / trips);
  }
}

TEST(Recurrences, ALoadAcrossTwoStoresWaitsForTheCache) {
  const auto time = timed(haswell(), "vmulpd 8(%rsi), %xmm7, %xmm0\nvmovupd %xmm0, 16(%rsi)\nadd $16, %rsi");
  EXPECT_DOUBLE_EQ(time.recurrence.value, 5 + haswell().core.failed_store_forwarding->value);
}

TEST(Recurrences, ZeroingBreaksTheChain) {
  EXPECT_DOUBLE_EQ(
      timed(haswell(), "vxorpd %xmm0, %xmm0, %xmm0\nvaddsd %xmm1, %xmm0, %xmm0").recurrence.value, 1);
}

TEST(Recurrences, AnArmAccumulatorMayArriveLate) {
  const Machine grace = load_machine("grace");
  EXPECT_DOUBLE_EQ(timed(grace, "fmla v0.2d, v1.2d, v2.2d").total.value, 2);
  EXPECT_DOUBLE_EQ(timed(grace, "fmadd d0, d0, d1, d2").total.value, 4);
}

TEST(Pipeline, ALongChainFillsASmallScheduler) {
  const auto chain = "vmovupd (%rsi), %ymm0\n" + times_over(40, "vmulpd %ymm0, %ymm0, %ymm0");
  Machine machine = haswell();
  machine.core.window = machine.core.vector_registers = machine.core.scheduler = 1024;
  EXPECT_NEAR(timed(machine, chain).total.value, 20, 1);
  // With room for 4, trips overlap only by that many of their 40 multiplications of 5 cy.
  machine.core.scheduler = 4;
  EXPECT_NEAR(timed(machine, chain).total.value, 180, 10);
  EXPECT_THAT(timed(machine, chain).limiter, testing::HasSubstr("window"));
}

TEST(Pipeline, AMemoryOperandTakesNoRegister) {
  Machine machine = haswell();
  machine.core.vector_registers = 40;
  const auto chain_with = [&](const std::string& operand) {
    return timed(machine, "vmovupd (%rsi), %ymm0\n" + times_over(30, "vmulpd " + operand + ", %ymm0, %ymm0"))
        .total;
  };
  EXPECT_NEAR(chain_with("(%rdx)") / chain_with("%ymm1"), 1, 0.05);
}

const std::string optional_divide = "cmpq $0, (%rsi)\nje 1f\nvdivpd %ymm1, %ymm2, %ymm0\n1: add $8, %rsi";

TEST(Branches, ArmsAreWeightedByTheirProbability) {
  for (const double probability : {0.25, 1.0}) {
    const auto time =
        timed(haswell(), optional_divide, {.branch_probability = probability, .misprediction_rate = 0});
    EXPECT_NEAR(time.total.value, 28 * probability, 0.3);
  }
}

TEST(Branches, AMispredictionCostsTheRefillAndTheCondition) {
  // 17 cy, a load of 5 and a comparison of 1, on every second trip.
  const auto time = timed(haswell(), "cmpq $0, (%rsi)\nje 1f\nnop\n1: add $8, %rsi");
  EXPECT_DOUBLE_EQ(time.mispredictions.value, 11.5);
  EXPECT_EQ(time.total, time.issue + time.mispredictions);
  EXPECT_EQ(time.limiter, "mispredicted branches");
  EXPECT_EQ(timed(haswell(), "cmp %rdx, %rsi\nje 1f\nnop\n1: add $8, %rsi").mispredictions.value, 0);
}

TEST(Branches, TheDividerWorksOnThroughAMisprediction) {
  EXPECT_NEAR(timed(haswell(), times_over(2, "vdivpd %ymm1, %ymm2, %ymm3") + optional_divide).total.value, 70,
              1);
}

TEST(Calls, ArePricedByTheMachineOrTheUser) {
  const auto calls = [](const std::string& callee, const CoreOptions& options = {}) {
    return timed(haswell(), "vmovsd (%rbx), %xmm0\ncall " + callee, options).calls.value;
  };
  const auto& prices = haswell().core.calls;
  EXPECT_EQ(calls("exp@PLT"), prices.at("exp").throughput.value);
  for (const auto* form : {"_ZGVdN4v_exp", "__svml_exp4", "Sleef_expd4_u10"})
    EXPECT_EQ(calls(form), prices.at("exp_256").throughput.value) << form;
  for (const auto* symbol : {"weight", "_Z6weightd", "weight_", "__physics_MOD_weight"})
    EXPECT_EQ(calls(symbol, {.call_prices = {{"weight", {70}}}}), 70) << symbol;
  EXPECT_THAT([&] { calls("weight"); }, is_unsupported("call (weight = CYCLES)"));
  EXPECT_THAT([&] { calls("weight\ncall height"); },
              is_unsupported("(weight = CYCLES) the option call (height = CYCLES)"));
}

TEST(Calls, OverlapAsTheirPriceAndLatencySay) {
  Machine machine = haswell();
  machine.core.scheduler = 40;
  machine.core.calls["exp"] = {.throughput = {60}, .latency = {120}};
  const CoreTime time = timed(machine, "vmovsd (%rbx), %xmm0\ncall exp@PLT\nvmovsd %xmm0, (%rbp)");
  EXPECT_NEAR(time.total.value, 63, 4);
  EXPECT_GT(time.trips_in_flight * time.total.value, 0.999 * time.latency.value);
}

TEST(Calls, AVisibleCalleeIsPricedFromItsCode) {
  const auto code = assembled(counted("vmovsd (%rbx), %xmm0\ncall half") +
                              ".type half, @function\nhalf: vdivsd %xmm1, %xmm0, %xmm0\nret\n");
  EXPECT_NEAR(core_time(code, 1, load_machine("xeon-6148").core).calls.value, 5, 1);
}

TEST(Refusals, WhatCannotBeTimedSaysWhy) {
  const auto timing = [](const std::string& machine, const std::string& body) {
    return [=] { timed(load_machine(machine), body); };
  };
  EXPECT_THAT(timing("xeon-e5-2680", "vfmadd231pd %ymm0, %ymm1, %ymm2"), is_unsupported("does not exist"));
  EXPECT_THAT(timing("epyc-7452", "vaddpd %zmm0, %zmm1, %zmm2"), is_unsupported("does not exist"));
  EXPECT_THAT(timing("thunderx2", "incd x0"), is_unsupported("does not exist"));
  EXPECT_THAT(timing("xeon-6148", "faddp"), is_unsupported("long double"));
  EXPECT_THAT(timing("xeon-6148", times_over(50'001, "nop")), is_unsupported("more than 50000"));
}

TEST(Refusals, AnUnknownPortGetsASuggestion) {
  Machine machine = haswell();
  machine.core.instructions[{InstructionKind::add}].ports = {{{"HWPort9"}}};
  EXPECT_TRUE(refuses([&] { timed(machine, "nop"); }, {"HWPort9", "did you mean"}));
}

TEST(Catalogue, EveryPortModelIsValidAndSurvivesWriting) {
  for (const auto& name : catalogue_names()) {
    const Machine machine = load_machine(name);
    const auto time = timed(machine, "nop");
    EXPECT_GE(time.total.value, 1) << name;
    const bool borrows =
        std::ranges::count(time.diagnostics, &says::borrowed_schedule, &Diagnostic::kind) > 0;
    EXPECT_EQ(borrows, testing::Value(machine.target.cpu,
                                      testing::AnyOf("westmere", "ivybridge", "graniterapids", "znver5")))
        << name;
    const Sandbox sandbox;
    EXPECT_EQ(load_machine(sandbox.write("copy.toml", machine_toml(machine))).core, machine.core) << name;
  }
}

}  // namespace
}  // namespace cyclecast
