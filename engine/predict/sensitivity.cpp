#include "engine/predict/sensitivity.hpp"

#include <algorithm>
#include <set>

#include "engine/predict/diagnostics.hpp"

namespace cyclecast {
namespace {

// Visits the accesses whose addresses come from data.
void for_each_scattered(auto& body, const auto& visit) {
  for (auto& statement : body) {
    if (auto* loop = std::get_if<Loop>(&statement)) {
      for_each_scattered(loop->body, visit);
    } else if (auto& access = std::get<Access>(statement); access.scatter) {
      visit(access);
    }
  }
}

std::vector<Traffic> traffic_at_locality(const PlanTraffic& traffic, double locality) {
  Plan plan = traffic.plan;
  for (Pass& pass : plan.passes)
    for_each_scattered(pass.nests.body, [&](Access& access) { access.scatter->locality = locality; });
  return PlanTraffic(plan, traffic.machine, unsimulated(traffic.conditions)).as_asked();
}

}  // namespace

std::vector<std::vector<TrafficRange>> traffic_ranges(const Prediction& prediction,
                                                      const PlanTraffic& traffic) {
  const Plan& plan = traffic.plan;
  std::vector<std::vector<TrafficRange>> ranges(plan.loops.size());
  std::vector<std::set<int>> indexed(plan.passes.size());
  for (std::size_t i = 0; i < indexed.size(); ++i)
    for_each_scattered(plan.passes[i].nests.body,
                       [&](const Access& access) { indexed[i].insert(access.account); });
  if (std::ranges::all_of(indexed, [](const auto& accounts) { return accounts.empty(); })) return ranges;
  const auto in_order = traffic_at_locality(traffic, 1), random = traffic_at_locality(traffic, 0);
  for (std::size_t i = 0; i < ranges.size(); ++i) {
    const LoopPrediction& loop = prediction.loops[i];
    if (!loop.runs() || !indexed[plan.calls[loop.site.call].pass].contains(loop.site.account)) continue;
    const auto moved = [&](const LinkTraffic& link) {
      return (link.in() + link.out()) / loop.result->core.work.iterations;
    };
    for (std::size_t link = 0; link < in_order[i].size(); ++link)
      ranges[i].push_back({moved(in_order[i][link]), moved(random[i][link])});
  }
  return ranges;
}

std::vector<Diagnostics> breaks_nearby(const Prediction& prediction, const PlanTraffic& traffic) {
  constexpr double telling_ratio = 1.1;  // A judgement: the least difference that is worth a warning.
  const Machine& machine = traffic.machine;
  const Team& team = traffic.conditions.team;
  std::vector<Diagnostics> breaks(prediction.loops.size());
  for (std::size_t level = 0; level < machine.caches.size(); ++level) {
    const auto with_capacity_times = [&](double factor) {
      Hierarchy hierarchy = hierarchy_of(machine, team);
      hierarchy.caches[level].capacity *= factor;
      return traffic.on(hierarchy);
    };
    const auto larger = with_capacity_times(break_margin), smaller = with_capacity_times(1 / break_margin);
    for (std::size_t i = 0; i < breaks.size(); ++i) {
      const LoopPrediction& loop = prediction.loops[i];
      if (!loop.runs()) continue;
      const CyclesPerCl fast = team_time(machine, loop.result->core.work, larger[i], team).total;
      const CyclesPerCl slow = team_time(machine, loop.result->core.work, smaller[i], team).total;
      if (slow <= fast * telling_ratio) continue;
      const CyclesPerCl own = loop.result->timing.cycles;
      breaks[i].push_back(says::near_cache_break(loop.site.position, machine.level_name(level),
                                                 std::min(fast, own).value, std::max(slow, own).value));
    }
  }
  return breaks;
}

}  // namespace cyclecast
