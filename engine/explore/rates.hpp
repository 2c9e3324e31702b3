// A kernel's loops added up: its place in a roofline.
#pragma once

#include <optional>
#include <vector>

#include "engine/predict/prediction.hpp"

namespace cyclecast {

struct KernelRates {
  FlopsPerSecond flops;
  IterationsPerSecond iterations;
  FlopsPerSecond in_core;  // With all data in L1; zero unless the prediction is in full detail.
  // By the level that supplies the bytes, from L1 to memory; empty where next to none come from it.
  std::vector<std::optional<FlopsPerByte>> intensities;
};

// All zero for a kernel that is incomplete or does not run.
[[nodiscard]] KernelRates rates_of(const Prediction& prediction, const KernelPrediction& kernel);

}  // namespace cyclecast
