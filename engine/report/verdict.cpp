#include "engine/report/verdict.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <numeric>

namespace cyclecast {
namespace {

std::string core_verdict(const LoopPrediction& loop) {
  std::string limiter = "the core's arithmetic";
  if (loop.bottleneck != "core") {
    limiter = "the rate at which the core loads and stores";
  } else if (loop.work.start_up > loop.work.overlapping) {
    limiter = fmt::format("entering and leaving a loop of only {:.3g} iterations", loop.work.row.value);
  } else if (loop.steady && !loop.steady->time->limiter.empty()) {
    limiter = loop.steady->time->limiter;
  }
  return fmt::format("Core-bound: the pace is set by {}, so faster memory would not help.", limiter);
}

bool waits_for_latency(const Ecm& ecm) {
  CyclesPerCl waiting;
  for (const Refinement& refinement : ecm.refinements) {
    if (refinement.name.starts_with("latency")) waiting += refinement.cycles;
  }
  return waiting > ecm.total * 0.33;
}

std::string moved_per_iteration(const LinkUse& link) {
  return fmt::format("{:.3g} bytes", (link.in + link.out).value);
}

std::string memory_verdict(const LoopPrediction& loop, int cores) {
  const std::string fact = fmt::format("Memory-bound: each iteration moves {} to and from main memory",
                                       moved_per_iteration(loop.links.back()));
  if (cores > 1 && loop.saturation && *loop.saturation <= cores) {
    return fact + ", and the cores use all the bandwidth that they share.";
  }
  if (waits_for_latency(loop.ecm)) return fact + ", at addresses that the hardware cannot foresee.";
  return fact + ", and the core waits for them.";
}

std::string cache_verdict(const LoopPrediction& loop) {
  auto link = std::ranges::find(loop.links, loop.bottleneck, &LinkUse::link);
  if (link == loop.links.end()) link = std::ranges::max_element(loop.links, {}, &LinkUse::cycles);
  return fmt::format("Cache-bound: each iteration moves {} over the {} link, and the core waits for them.",
                     moved_per_iteration(*link), link->link);
}

}  // namespace

std::string bound_of(const LoopPrediction& loop) {
  if (loop.bottleneck == "core" || loop.bottleneck == "synchronisation") return loop.bottleneck;
  if (loop.bottleneck == loop.links.back().link) return "memory";
  // Where transfers do not overlap, the largest term need not be the one that a user can do most about.
  const Ecm& ecm = loop.ecm;
  const CyclesPerCl transfers = std::accumulate(ecm.transfers.begin(), ecm.transfers.end(), CyclesPerCl{});
  const bool on_a_link = std::ranges::count(loop.links, loop.bottleneck, &LinkUse::link) > 0;
  if (!on_a_link && std::min(transfers, ecm.total - ecm.non_overlapping) < ecm.non_overlapping) return "core";
  constexpr double telling_share = 0.15;
  return ecm.transfers.back() > ecm.total * telling_share ? "memory" : "cache";
}

std::string verdict_on(const LoopPrediction& loop, int cores) {
  if (!loop.runs()) return loop.modelled() ? "It does not run at these sizes." : "";
  if (loop.bound == "core") return core_verdict(loop);
  if (loop.bound == "memory") return memory_verdict(loop, cores);
  if (loop.bound == "cache") return cache_verdict(loop);
  return "Synchronisation-bound: starting and joining the threads takes longer than the work that they "
         "share.";
}

std::string verdict_on(const Prediction& prediction) {
  if (!prediction.seconds || prediction.seconds->value <= 0) return {};
  std::map<std::string, double> shares;
  for (const LoopPrediction& loop : prediction.loops)
    shares[loop.bound] += loop.seconds / *prediction.seconds;
  const auto& [bound, share] = *std::ranges::max_element(shares, {}, [](const auto& s) { return s.second; });
  const KernelPrediction& longest =
      *std::ranges::max_element(prediction.kernels, {}, &KernelPrediction::share);
  const std::string fact = fmt::format("{:.0f}% of the time goes to {}-bound loops", 100 * share, bound);
  if (prediction.kernels.size() == 1) return fact + ".";
  return fmt::format("{}; {} takes longest, with {:.0f}%.", fact, longest.name, 100 * longest.share);
}

}  // namespace cyclecast
