// The smallest team that is about as fast as the best.
#include "engine/advice/kind.hpp"

namespace cyclecast {
namespace {

// Both judgements.
constexpr double negligible_loss = 1.03;  // A team that is this much slower is as good.
constexpr double largest_team = 0.8;      // Of the cores: freeing fewer is not worth saying.

const char* why_fewer_suffice(const LoopResult& slowest, double gain) {
  if (!slowest.core.work.parallel) return "Most of the time is in serial loops.";
  if (slowest.timing.bound == BoundBy::synchronisation)
    return "Starting and joining more threads costs more than they save.";
  if (gain > worthwhile_gain) return "They saturate the bandwidth, and each has more of the shared cache.";
  if (slowest.timing.bound == BoundBy::memory)
    return "They saturate the memory bandwidth; the others only wait.";
  return "More cores find no more work or bandwidth.";
}

void propose_fewer_cores(const Baseline& baseline, Findings& findings) {
  const int team = baseline.conditions.team.team.cores;
  Conditions fewer = baseline.conditions.team;
  fewer.cache_model = CacheModel::analytic;
  const Seconds all = baseline.seconds_on(baseline.machine, fewer);
  const bool has_domains = baseline.machine.topology.domains() > 1;
  if (has_domains) fewer.team.placement = Placement::spread;
  std::vector<Seconds> times;
  for (fewer.team.cores = 1; fewer.team.cores <= largest_team * team; ++fewer.team.cores) {
    times.push_back(baseline.seconds_on(baseline.machine, fewer));
  }
  if (times.empty()) return;
  const Seconds good = negligible_loss * std::min(all, std::ranges::min(times));
  const auto enough = std::ranges::find_if(times, [&](Seconds time) { return time <= good; });
  if (enough == times.end()) return;
  const int cores = enough - times.begin() + 1;
  const Gain gain{1, all / *enough};
  const Proposal proposal{
      .action = fmt::format("Use {} of the {} cores{}, and leave the rest to other work.", cores, team,
                            has_domains && cores > 1 ? ", spread over the NUMA domains" : ""),
      .reason = why_fewer_suffice(baseline.slowest(), gain.team)};
  findings.changes.push_back({proposal, gain, gain});
}

}  // namespace

const AdviceKind kinds::fewer_cores{"fewer-cores", propose_fewer_cores, Drawback::only_frees_cores};

}  // namespace cyclecast
