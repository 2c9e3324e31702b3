// The fit, on loops timed by a known model instead of a core.
#include "validation/port_model/port_fit.hpp"

#include <gtest/gtest.h>

#include <map>

#include "engine/core/core_time.hpp"
#include "engine/machine/catalogue.hpp"
#include "tests/assembly/snippets.hpp"
#include "validation/port_model/call_experiments.hpp"
#include "validation/timing/shared_object.hpp"

namespace cyclecast {
namespace {

using Kind = InstructionKind;

std::vector<PortExperiment> timed_by(const Machine& core, std::vector<PortExperiment> experiments) {
  const auto code = assembled(assembly_of(experiments), core.target);
  std::map<std::string, int> loops;
  for (int loop = 0; loop < int(code.loops.size()); ++loop) loops[code.loops[loop].symbol] = loop;
  for (auto& experiment : experiments) {
    for (auto& loop : experiment.loops)
      loop.measured = core_time(code, loops.at(loop.name), core.core, {.overhead_only = true}).total;
  }
  return experiments;
}

template <class Filter>
std::vector<PortExperiment> experiments_where(const InstructionSet& set, Filter wanted) {
  auto experiments = port_experiments(set);
  std::erase_if(experiments, [&](const PortExperiment& each) { return !wanted(each); });
  return experiments;
}

TEST(PortFit, RecoversWhatDiffersAndLeavesTheRest) {
  const Machine start = load_machine("epyc-7543");
  const InstructionClass sum{Kind::add, Precision::any, 256}, quotient{Kind::divide, Precision::f64, 256},
      maximum{Kind::minmax, Precision::any, 256};
  Machine truth = start;
  truth.core.issue_width = 5;
  truth.core.store_forwarding = {6};
  truth.core.instructions[sum].latency = {2};
  truth.core.instructions[quotient].throughput = {7.5};
  truth.core.instructions[maximum].ports = {{{"Zn3FP2", "Zn3FP3"}}};
  const auto experiments =
      experiments_where(*x86_instructions(256, {true, true, true}), [&](const PortExperiment& each) {
        return each.figure == PortFigure::issue_width || each.figure == PortFigure::store_forwarding ||
               each.type == sum || each.type == quotient || each.type == maximum;
      });
  const auto fit = fit_port_model(start.target, start.core, timed_by(truth, experiments));
  EXPECT_EQ(port_model_toml(fit.model), port_model_toml(truth.core));
  EXPECT_LT(fit.residual, 0.001);
}

TEST(PortFit, KeepsAModelThatAgreesWithinTheNoise) {
  const Machine machine = load_machine("graviton3");
  auto experiments = timed_by(
      machine, experiments_where(*aarch64_instructions(256, {.sve = true}), [](const PortExperiment& each) {
        return each.type.kind == Kind::fma || each.type.kind == Kind::gather;
      }));
  ASSERT_FALSE(experiments.empty());
  for (auto& experiment : experiments) experiment.loops.front().measured *= 1.02;
  EXPECT_EQ(fit_port_model(machine.target, machine.core, experiments).model, machine.core);
}

TEST(PortFit, ADisturbedLoopCanOnlySpeedTheModelUp) {
  const Machine machine = load_machine("epyc-7543");
  const InstructionClass quotient{Kind::divide, Precision::f64, 256};
  auto experiments = timed_by(
      machine, experiments_where(*x86_instructions(256, {true, true, true}), [&](const PortExperiment& each) {
        return each.type == quotient && each.figure == PortFigure::throughput;
      }));
  auto& loop = experiments.at(0).loops.at(0);
  loop.disturbed = true;
  loop.measured *= 2;
  const auto slower = fit_port_model(machine.target, machine.core, experiments);
  EXPECT_EQ(slower.model, machine.core);
  EXPECT_EQ(slower.unconfirmed, 1);
  loop.measured *= 1.0 / 3;
  EXPECT_EQ(fit_port_model(machine.target, machine.core, experiments).model.correction(quotient).throughput,
            Cycles{3});
}

TEST(PortFit, FindsAnInstructionThatIsFarQuickerThanItsMicroOps) {
  Machine machine = load_machine("epyc-7543");
  const InstructionClass store{Kind::masked_store, Precision::any, 128};
  machine.core.instructions.erase(store);
  auto experiments = experiments_where(*x86_instructions(256, {true, true, true}),
                                       [&](const PortExperiment& each) { return each.type == store; });
  experiments.at(0).loops.at(0).measured = {32};  // One a cycle.
  const auto fit = fit_port_model(machine.target, machine.core, experiments);
  EXPECT_EQ(fit.model.correction(store).throughput, Cycles{1});
  EXPECT_LT(fit.residual, 0.05);
}

TEST(PortExperiments, AssembleForEachInstructionSet) {
  const auto assembles = [](const InstructionSet& set, const std::string& target, const std::string& cpu) {
    auto text = assembly_of(port_experiments(set));
    for (const auto& call :
         call_experiments(set, [](const std::string& symbol) { return symbol.starts_with("_ZGV"); }))
      text += call.independent.text + call.chained.text;
    const Sandbox sandbox;
    const auto outcome =
        sandbox.run({llvm_tool("clang"), "--target=" + target, cpu, "-c", sandbox.write("loops.s", text)});
    EXPECT_TRUE(outcome.succeeded()) << cpu << outcome.errors.substr(0, 600);
    return text;
  };
  EXPECT_EQ(assembles(*x86_instructions(128, {}), "x86_64", "-march=westmere").find("\nv"),
            std::string::npos);
  EXPECT_EQ(assembles(*x86_instructions(256, {.avx = true}), "x86_64", "-march=sandybridge").find("vfmadd"),
            std::string::npos);
  EXPECT_EQ(assembles(*x86_instructions(256, {true, true, true}), "x86_64", "-march=haswell").find("zmm"),
            std::string::npos);
  assembles(*x86_instructions(512, {true, true, true}), "x86_64", "-march=znver4");
  assembles(*aarch64_instructions(128, {}), "aarch64", "-mcpu=thunderx2t99");
  for (const int bits : {128, 256, 512})
    assembles(*aarch64_instructions(bits, {.sve = true}), "aarch64", "-mcpu=a64fx");
}

TEST(CallPrices, TheLinkBetweenChainedCallsIsNoPartOfTheLatency) {
  const auto price = price_of({.independent = {.measured = {15.1}}, .chained = {.measured = {36.2}}});
  EXPECT_EQ(price, (CallPrice{{15}, {34}}));
}

}  // namespace
}  // namespace cyclecast
