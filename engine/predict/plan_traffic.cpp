#include "engine/predict/plan_traffic.hpp"

#include <algorithm>

#include "engine/model/scaling.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

void check_team(const Machine& machine, const Team& team) {
  if (team.cores < 1) throw InputError(Phrase::of("<cores {0}>: give 1 or more", team.cores));
  if (team.smt < 1 || team.smt > machine.topology.threads_per_core) {
    throw InputError(Phrase::of(
        "<smt {0}>: a core of {1} runs 1 to {2} threads; ask for fewer, or raise topology.threads_per_core",
        team.smt, machine.name, machine.topology.threads_per_core));
  }
  if (team.cores > machine.topology.cores()) {
    throw InputError(Phrase::of(
        "<cores {0}>: {1} has {2} physical cores; ask for at most {2}, and use <smt> for more threads",
        team.cores, machine.name, machine.topology.cores()));
  }
}

Traffic weighted(Traffic traffic, double weight) {
  for (LinkTraffic& link : traffic) {
    for (Bytes* bytes : {&link.loaded, &link.allocated, &link.written_back, &link.evicted, &link.streamed,
                         &link.scattered, &link.strided, &link.leaping, &link.crowded})
      *bytes *= weight;
  }
  return traffic;
}

}  // namespace

template <class OfPass>
std::vector<Traffic> PlanTraffic::by_loop(OfPass of_pass) const {
  std::vector<std::vector<Traffic>> by_pass(analyses_.size());
  for (std::size_t pass = 0; pass < analyses_.size(); ++pass) {
    if (!analyses_[pass].unknown) by_pass[pass] = of_pass(plan.passes[pass], analyses_[pass]);
  }
  std::vector<Traffic> traffic;
  traffic.reserve(plan.loops.size());
  for (const PlannedLoop& loop : plan.loops) {
    const auto& accounts = by_pass[plan.calls[loop.site.call].pass];
    const bool counted = loop.site.account >= 0 && loop.site.account < std::ssize(accounts);
    traffic.push_back(counted ? weighted(accounts[loop.site.account], plan.calls[loop.site.call].weight)
                              : Traffic(machine.caches.size()));
  }
  return traffic;
}

PlanTraffic::PlanTraffic(const Plan& of_plan, const Machine& on_machine, const Conditions& under)
    : plan(of_plan), machine(on_machine), conditions(under) {
  check_team(machine, conditions.team);
  for (const Pass& pass : plan.passes) analyses_.push_back(analyse(pass, {}));
  as_asked_ = by_loop([](const Pass&, const Analysis& analysis) { return analysis.as_asked; });
}

PlanTraffic::PlanTraffic(const PlanTraffic& analysed, const Machine& on_machine, const Conditions& under)
    : plan(analysed.plan), machine(on_machine), conditions(under) {
  check_team(machine, conditions.team);
  for (std::size_t pass = 0; pass < plan.passes.size(); ++pass)
    analyses_.push_back(analyse(plan.passes[pass], analysed.analyses_[pass].profile));
  as_asked_ = by_loop([](const Pass&, const Analysis& analysis) { return analysis.as_asked; });
}

PlanTraffic::Analysis PlanTraffic::analyse(const Pass& pass, std::optional<ReuseProfile> profile) const {
  const Hierarchy hierarchy = hierarchy_of(machine, conditions.team);
  Analysis analysis{std::move(profile)};
  try {
    if (simulates()) analysis.as_asked = simulated_traffic(pass.nests, hierarchy, start_of(pass));
    if (!analysis.profile) analysis.profile.emplace(pass.nests, machine.line);
    if (!simulates()) analysis.as_asked = analysis.profile->traffic(hierarchy, start_of(pass));
  } catch (const Unsupported& reason) {
    if (analysis.as_asked.empty()) analysis.unknown = reason.unknown;
  }
  return analysis;
}

std::vector<Traffic> PlanTraffic::isolated() const {
  const Hierarchy hierarchy = hierarchy_of(machine, {});
  return by_loop([&](const Pass& pass, const Analysis& analysis) {
    return simulates() ? simulated_traffic(pass.nests, hierarchy, Start::isolated)
                       : analysis.profile->traffic(hierarchy, Start::isolated);
  });
}

std::vector<Traffic> PlanTraffic::on(const Hierarchy& hierarchy) const {
  return by_loop([&](const Pass& pass, const Analysis& analysis) {
    return analysis.profile ? analysis.profile->traffic(hierarchy, start_of(pass)) : analysis.as_asked;
  });
}

std::vector<std::vector<LayerCondition>> PlanTraffic::layer_conditions() const {
  std::vector<std::vector<LayerCondition>> found(plan.loops.size());
  std::vector<std::vector<LayerCondition>> by_pass;
  by_pass.reserve(analyses_.size());
  for (const Analysis& analysis : analyses_) {
    by_pass.push_back(analysis.profile ? analysis.profile->layer_conditions(conditions.team.threads())
                                       : std::vector<LayerCondition>());
  }
  for (std::size_t i = 0; i < plan.loops.size(); ++i) {
    const LoopSite& site = plan.loops[i].site;
    const auto own = std::ranges::equal_range(by_pass[plan.calls[site.call].pass], site.account, {},
                                              &LayerCondition::account);
    found[i].assign(own.begin(), own.end());
    for (LayerCondition& condition : found[i]) condition.saved *= plan.calls[site.call].weight;
  }
  return found;
}

const std::optional<Diagnostic>& PlanTraffic::unknown(const LoopSite& site) const {
  return analyses_[plan.calls[site.call].pass].unknown;
}

std::vector<Bytes> room_per_core(const Machine& machine, const Team& team) {
  std::vector<Bytes> room;
  for (const CacheShape& cache : hierarchy_of(machine, team).caches) {
    room.push_back(cache.capacity / cache.sharers + (cache.victim && !room.empty() ? room.back() : Bytes{}));
  }
  return room;
}

}  // namespace cyclecast
