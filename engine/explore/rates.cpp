#include "engine/explore/rates.hpp"

namespace cyclecast {

KernelRates rates_of(const Prediction& prediction, const KernelPrediction& kernel) {
  if (!kernel.complete || kernel.seconds.value <= 0) return {};
  Flops flops;
  Iterations iterations;
  Seconds in_core;
  std::vector<Bytes> bytes(prediction.levels.size());
  for (const int index : kernel.loops) {
    const LoopPrediction& loop = prediction.loops[index];
    if (!loop.runs()) continue;
    const LoopWork& work = loop.work;
    flops += work.flops * work.iterations;
    iterations += work.iterations;
    if (loop.roofline.in_core.value > 0) in_core += work.flops * work.iterations / loop.roofline.in_core;
    bytes.front() += (work.core_loads + work.core_stores) * work.iterations;
    for (std::size_t link = 0; link < loop.links.size(); ++link) {
      bytes[link + 1] += (loop.links[link].in + loop.links[link].out) * work.iterations;
    }
  }
  KernelRates rates{.flops = flops / kernel.seconds, .iterations = iterations / kernel.seconds};
  if (in_core.value > 0) rates.in_core = flops / in_core;
  constexpr double negligible = 1e-4;
  for (const Bytes moved : bytes) {
    rates.intensities.push_back(moved > negligible * bytes.front() ? std::optional(flops / moved)
                                                                   : std::nullopt);
  }
  return rates;
}

}  // namespace cyclecast
