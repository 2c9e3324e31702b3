#include "engine/report/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>

#include "engine/report/layout.hpp"

namespace cyclecast {
namespace {

// The share of a loop's time from which its verdict names latency: a judgement that changes no figure.
constexpr double telling_latency = 0.33;

std::string core_limiter(const LoopResult& loop) {
  const LoopWork& work = loop.core.work;
  if (loop.timing.bottleneck.kind != Bottleneck::Kind::arithmetic)
    return "the rate at which the core loads and stores";
  if (work.start_up > work.overlapping) {
    return fmt::format("entering and leaving a loop of only {:.3g} iterations", work.row.value);
  }
  const auto& steady = loop.core.steady;
  return steady && !steady->time->limiter.empty() ? steady->time->limiter : "the core's arithmetic";
}

bool waits_for_latency(const Ecm& ecm) {
  CyclesPerCl waiting;
  for (const Refinement& refinement : ecm.refinements) {
    if (refinement.is_latency) waiting += refinement.cycles;
  }
  return waiting > ecm.total * telling_latency;
}

std::string moved_per_iteration(const LinkUse& link) {
  return fmt::format("each iteration moves {:.3g} bytes", (link.in + link.out).value);
}

std::string memory_verdict(const LoopResult& loop, const Scaling& scaling, int cores) {
  const std::string fact =
      "Memory-bound: " + moved_per_iteration(loop.links.back()) + " to and from main memory";
  if (cores > 1 && scaling.saturation && *scaling.saturation <= cores) {
    return fact + ", and the cores use all the bandwidth that they share.";
  }
  if (waits_for_latency(loop.ecm)) return fact + ", at addresses that the hardware cannot foresee.";
  return fact + ", and the core waits for them.";
}

std::string cache_verdict(const LoopResult& loop) {
  const Bottleneck& bottleneck = loop.timing.bottleneck;
  const std::size_t slowest = std::ranges::max_element(loop.ecm.transfers) - loop.ecm.transfers.begin();
  const LinkUse& link = loop.links[bottleneck.kind == Bottleneck::Kind::link ? bottleneck.link : slowest];
  return fmt::format("Cache-bound: {} over the {} link, and the core waits for them.",
                     moved_per_iteration(link), link.link);
}

}  // namespace

std::string verdict_on(const Explanation& explanation, std::size_t loop) {
  const Prediction& prediction = explanation.prediction;
  if (!prediction.loops[loop].runs()) return "It does not run at these sizes.";
  const LoopResult& result = *prediction.loops[loop].result;
  const BoundBy bound = result.timing.bound;
  if (bound == BoundBy::memory)
    return memory_verdict(result, explanation.loops[loop].scaling, prediction.cores);
  if (bound == BoundBy::cache) return cache_verdict(result);
  if (bound == BoundBy::core) {
    return "Core-bound: the pace is set by " + core_limiter(result) + ", so faster memory would not help.";
  }
  return "Synchronisation-bound: starting and joining the threads takes longer than the work that they "
         "share.";
}

std::string verdict_on(const Prediction& prediction) {
  const auto& total = prediction.total.seconds;
  if (!total || total->value <= 0) return {};
  std::map<BoundBy, double> shares;
  for (const LoopPrediction& loop : prediction.loops)
    shares[loop.result->timing.bound] += loop.seconds() / *total;
  const auto& [bound, share] = *std::ranges::max_element(shares, {}, [](const auto& s) { return s.second; });
  const std::string fact =
      fmt::format("{} of the time goes to {}-bound loops", percent_text(share), name_of(bound));
  if (prediction.kernels.size() == 1) return fact + ".";
  const auto share_of = [&](const KernelPrediction& kernel) { return *prediction.share_of(kernel); };
  const KernelPrediction& longest = *std::ranges::max_element(prediction.kernels, {}, share_of);
  return fmt::format("{}; {} takes longest, with {}.", fact, longest.name, percent_text(share_of(longest)));
}

}  // namespace cyclecast
