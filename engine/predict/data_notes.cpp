#include "engine/predict/data_notes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

namespace cyclecast {
namespace {

void set_locality(std::vector<Statement>& body, double locality) {
  for (Statement& statement : body) {
    if (auto* loop = std::get_if<Loop>(&statement)) {
      set_locality(loop->body, locality);
    } else if (auto& scatter = std::get<Access>(statement).scatter) {
      scatter->locality = locality;
    }
  }
}

void collect_indexed_accounts(const std::vector<Statement>& body, std::set<int>& accounts) {
  for (const Statement& statement : body) {
    if (const auto* loop = std::get_if<Loop>(&statement)) {
      collect_indexed_accounts(loop->body, accounts);
    } else if (const auto& access = std::get<Access>(statement); access.scatter) {
      accounts.insert(access.account);
    }
  }
}

std::vector<Traffic> traffic_at_locality(Plan plan, const Machine& machine, Conditions conditions,
                                         double locality) {
  for (Pass& planned : plan.programs) set_locality(planned.program.body, locality);
  conditions.cache_model = CacheModel::analytic;
  return PlanTraffic(plan, machine, conditions).as_asked();
}

}  // namespace

std::vector<Bytes> room_per_core(const Machine& machine, const Team& team) {
  std::vector<Bytes> room;
  for (const CacheShape& cache : hierarchy_of(machine, team).caches) {
    room.push_back(cache.capacity / cache.sharers + (cache.victim && !room.empty() ? room.back() : Bytes{}));
  }
  return room;
}

void add_reuses(Prediction& prediction, const PlanTraffic& traffic, const Machine& machine,
                const Team& team) {
  const std::vector<Bytes> room = room_per_core(machine, team);
  const auto conditions = traffic.layer_conditions();
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    LoopPrediction& loop = prediction.loops[i];
    if (!loop.runs() || !loop.sized) continue;
    for (const LayerCondition& condition : conditions[i]) {
      const bool has_line = condition.depth >= 0 && condition.depth < std::ssize(loop.nest_lines);
      DataReuse reuse{.depth = condition.depth,
                      .line = has_line ? loop.nest_lines[condition.depth] : 0,
                      .needed = condition.needed,
                      .saved = condition.saved / loop.work.iterations};
      for (std::size_t level = 0; level < room.size(); ++level) {
        reuse.caches.push_back({machine.level_name(level), condition.needed <= room[level]});
      }
      loop.reuses.push_back(std::move(reuse));
    }
  }
}

void add_traffic_ranges(Prediction& prediction, const Plan& plan, const Machine& machine,
                        const Conditions& conditions) {
  std::vector<std::set<int>> indexed(plan.programs.size());
  for (std::size_t i = 0; i < indexed.size(); ++i) {
    collect_indexed_accounts(plan.programs[i].program.body, indexed[i]);
  }
  if (std::ranges::all_of(indexed, [](const auto& accounts) { return accounts.empty(); })) return;
  const auto in_order = traffic_at_locality(plan, machine, conditions, 1);
  const auto random = traffic_at_locality(plan, machine, conditions, 0);
  for (std::size_t i = 0; i < prediction.loops.size(); ++i) {
    LoopPrediction& loop = prediction.loops[i];
    if (!loop.runs() || !indexed[plan.calls[loop.call].program].contains(loop.account)) continue;
    for (std::size_t link = 0; link < loop.links.size(); ++link) {
      loop.links[link].best = (in_order[i][link].in() + in_order[i][link].out()) / loop.work.iterations;
      loop.links[link].worst = (random[i][link].in() + random[i][link].out()) / loop.work.iterations;
    }
  }
}

void flag_near_breaks(Prediction& prediction, const PlanTraffic& traffic, const Machine& machine,
                      const Team& team) {
  constexpr double margin = 1.3, telling_ratio = 1.1;
  for (std::size_t level = 0; level < machine.caches.size(); ++level) {
    const auto with_capacity_times = [&](double factor) {
      Hierarchy hierarchy = hierarchy_of(machine, team);
      hierarchy.caches[level].capacity *= factor;
      return traffic.on(hierarchy);
    };
    const auto larger = with_capacity_times(margin), smaller = with_capacity_times(1 / margin);
    for (std::size_t i = 0; i < prediction.loops.size(); ++i) {
      LoopPrediction& loop = prediction.loops[i];
      if (!loop.runs()) continue;
      const CyclesPerCl fast = team_time(machine, loop.work, larger[i], team).total;
      const CyclesPerCl slow = team_time(machine, loop.work, smaller[i], team).total;
      if (slow <= fast * telling_ratio) continue;
      loop.assumptions.push_back(fmt::format(
          "these sizes are near a break of {}, and real caches do not switch sharply: expect {:.3g} to "
          "{:.3g} "
          "cy/CL",
          machine.level_name(level), std::min(fast, loop.cycles).value, std::max(slow, loop.cycles).value));
    }
  }
}

}  // namespace cyclecast
