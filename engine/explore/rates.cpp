#include "engine/explore/rates.hpp"

namespace cyclecast {

KernelRates rates_of(const Prediction& prediction, const KernelPrediction& kernel,
                     std::span<const LoopDetails> details) {
  if (!kernel.timing || kernel.timing->seconds.value <= 0) return {};
  const Seconds seconds = kernel.timing->seconds;
  Flops flops;
  Iterations iterations;
  Seconds in_core;
  std::vector<Bytes> bytes(prediction.loops[kernel.main_loop].result->links.size() + 1);
  for (const int index : kernel.loops) {
    const LoopPrediction& loop = prediction.loops[index];
    if (!loop.runs()) continue;
    const LoopWork& work = loop.result->core.work;
    flops += work.flops * work.iterations;
    iterations += work.iterations;
    const FlopsPerSecond ceiling = details.empty() ? FlopsPerSecond{} : details[index].roofline.in_core;
    if (ceiling.value > 0) in_core += work.flops * work.iterations / ceiling;
    bytes.front() += (work.core_loads + work.core_stores) * work.iterations;
    for (std::size_t level = 1; const LinkUse& link : loop.result->links)
      bytes[level++] += (link.in + link.out) * work.iterations;
  }
  KernelRates rates{.flops = flops / seconds, .iterations = iterations / seconds};
  if (in_core.value > 0) rates.in_core = flops / in_core;
  constexpr double negligible = 1e-4;  // A judgement: such a point would lie far off any roofline's axis.
  for (const Bytes moved : bytes) {
    rates.intensities.push_back(moved > negligible * bytes.front() ? std::optional(flops / moved)
                                                                   : std::nullopt);
  }
  return rates;
}

}  // namespace cyclecast
