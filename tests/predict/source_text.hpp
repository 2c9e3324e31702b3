// Predicts a source file that a test spells out.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "engine/machine/catalogue.hpp"
#include "engine/predict/study.hpp"
#include "tests/support/sandbox.hpp"

namespace cyclecast {

class SourceText {
 public:
  SourceText(const std::string& name, std::string_view text, const BuildOptions& build = {},
             const std::string& machine_name = "xeon-6248", const std::string& function = "")
      : machine(load_machine(machine_name)),
        study({folder.write(name, text), function, build}, machine.target) {}

  [[nodiscard]] Prediction predict(std::map<std::string, double> sizes, DataOptions data = {}) const {
    return study.predict(machine, {std::move(sizes), std::move(data)}, Detail::times);
  }

  Sandbox folder;
  Machine machine;
  Study study;
};

inline LoopPrediction loop_of(const Prediction& prediction, const std::string& function, int nth = 0) {
  for (const auto& loop : prediction.loops) {
    if (loop.function == function && nth-- == 0) return loop;
  }
  throw std::runtime_error("no such loop in " + function);
}

inline double iterations_per_trip(const LoopPrediction& loop) {
  if (!loop.steady) throw std::runtime_error(loop.function + ": " + loop.unsupported);
  return loop.steady->iterations.value;
}

// What the machine loop's own arithmetic says, whatever the addresses do.
inline double flops_per_trip(const LoopPrediction& loop) {
  double flops = 0;
  for (const auto& instruction : loop.steady->instructions()) flops += instruction.operations.total();
  return flops;
}

inline double bytes_on(const LoopPrediction& loop, std::size_t link) {
  return (loop.links.at(link).in + loop.links.at(link).out).value;
}

inline double memory_bytes(const LoopPrediction& loop) { return bytes_on(loop, loop.links.size() - 1); }

}  // namespace cyclecast
