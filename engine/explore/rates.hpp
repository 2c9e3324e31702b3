// A kernel's loops added up: its place in a roofline.
#pragma once

#include <optional>
#include <span>
#include <vector>

#include "engine/predict/explanation.hpp"

namespace cyclecast {

struct KernelRates {
  FlopsPerSecond flops;
  IterationsPerSecond iterations;
  FlopsPerSecond in_core;  // With all data in L1; zero without details.
  // By the level that supplies the bytes, from L1 to memory; empty where next to none come from it.
  std::vector<std::optional<FlopsPerByte>> intensities;
};

// All zero for a kernel that has no timing or does not run. `details` are by loop of the prediction.
[[nodiscard]] KernelRates rates_of(const Prediction& prediction, const KernelPrediction& kernel,
                                   std::span<const LoopDetails> details = {});

}  // namespace cyclecast
