// Predicts a source file that a test spells out.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/frontend/build.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/predict/planner.hpp"
#include "engine/predict/prediction.hpp"
#include "engine/support/error.hpp"
#include "tests/support/sandbox.hpp"

namespace cyclecast {

inline Planner planner_for(const Request& request, const Machine& machine) {
  return {build_program(request, machine.target).program, machine.target};
}

class SourceText {
 public:
  SourceText(const std::string& name, std::string_view text, const BuildOptions& build = {},
             const std::string& machine_name = "xeon-6248", const std::string& function = "")
      : machine(load_machine(machine_name)),
        planner(planner_for({folder.write(name, text), function, build}, machine)) {}

  [[nodiscard]] Prediction predict(GivenSizes sizes, DataOptions data = {}, bool cold = false) const {
    Conditions conditions{std::move(sizes), std::move(data)};
    conditions.cold = cold;
    return evaluate(planner.plan(machine, conditions), machine, conditions);
  }

  Sandbox folder;
  Machine machine;
  Planner planner;
};

inline LoopPrediction loop_of(const Prediction& prediction, const std::string& function, int nth = 0) {
  for (const auto& loop : prediction.loops) {
    if (loop.site.function == function && nth-- == 0) return loop;
  }
  throw std::runtime_error("no such loop in " + function);
}

inline const LoopResult& result_of(const LoopPrediction& loop) {
  if (!loop.modelled()) throw Unsupported(loop.result.unknown());
  return *loop.result;
}

inline const CoreWork& core_of(const LoopPrediction& loop) { return result_of(loop).core; }

inline std::string reason_of(const LoopPrediction& loop) {
  return loop.result.unknown().sentence().text(plain_words);
}

inline std::vector<std::string> notes_of(const LoopPrediction& loop) {
  return sentences(loop.diagnostics, Role::note, plain_words);
}

inline double iterations_per_trip(const LoopPrediction& loop) {
  return core_of(loop).steady.value().iterations.value;
}

// What the machine loop's own arithmetic says, whatever the addresses do.
inline double flops_per_trip(const LoopPrediction& loop) {
  double flops = 0;
  for (const auto& instruction : core_of(loop).steady.value().instructions())
    flops += instruction.operations.total();
  return flops;
}

inline double bytes_on(const LoopPrediction& loop, std::size_t link) {
  const LinkUse& use = result_of(loop).links.at(link);
  return (use.in + use.out).value;
}

inline double memory_bytes(const LoopPrediction& loop) {
  return bytes_on(loop, result_of(loop).links.size() - 1);
}

}  // namespace cyclecast
