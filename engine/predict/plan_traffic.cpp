#include "engine/predict/plan_traffic.hpp"

#include "engine/model/scaling.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {

PlanTraffic::PlanTraffic(const Plan& plan, const Machine& machine, const Conditions& conditions)
    : plan_(plan), machine_(machine), conditions_(conditions) {
  std::vector<std::vector<Traffic>> by_program;
  for (const Pass& planned : plan.programs) {
    analyses_.push_back(analyse(planned.program));
    by_program.push_back(analyses_.back().as_asked);
  }
  as_asked_ = by_loop(by_program);
}

PlanTraffic::Analysis PlanTraffic::analyse(const Nests& program) const {
  const Hierarchy hierarchy = hierarchy_of(machine_, conditions_.team);
  Analysis analysis;
  try {
    if (simulates()) analysis.as_asked = simulated_traffic(program, hierarchy, start());
    analysis.profile.emplace(program, machine_.line);
    if (!simulates()) analysis.as_asked = analysis.profile->traffic(hierarchy, start());
  } catch (const Unsupported& error) {
    if (analysis.as_asked.empty()) analysis.failure = error.what();
  }
  return analysis;
}

std::vector<Traffic> PlanTraffic::by_loop(const std::vector<std::vector<Traffic>>& by_program) const {
  std::vector<Traffic> traffic;
  traffic.reserve(plan_.loops.size());
  for (const PlannedLoop& loop : plan_.loops) {
    const auto& accounts = by_program[plan_.calls[loop.call].program];
    const bool counted = loop.account >= 0 && loop.account < std::ssize(accounts);
    traffic.push_back(counted ? accounts[loop.account] : Traffic(machine_.caches.size()));
  }
  return traffic;
}

std::vector<Traffic> PlanTraffic::isolated() const {
  const Hierarchy hierarchy = hierarchy_of(machine_, {});
  std::vector<std::vector<Traffic>> by_program(analyses_.size());
  for (std::size_t i = 0; i < analyses_.size(); ++i) {
    if (!analyses_[i].failure.empty()) continue;
    by_program[i] = simulates() ? simulated_traffic(plan_.programs[i].program, hierarchy, Start::isolated)
                                : analyses_[i].profile->traffic(hierarchy, Start::isolated);
  }
  return by_loop(by_program);
}

std::vector<Traffic> PlanTraffic::on(const Hierarchy& hierarchy) const {
  std::vector<std::vector<Traffic>> by_program;
  by_program.reserve(analyses_.size());
  for (const Analysis& analysis : analyses_) {
    by_program.push_back(analysis.profile ? analysis.profile->traffic(hierarchy, start())
                                          : analysis.as_asked);
  }
  return by_loop(by_program);
}

std::vector<std::vector<LayerCondition>> PlanTraffic::layer_conditions() const {
  std::vector<std::vector<LayerCondition>> conditions(plan_.loops.size());
  for (std::size_t program = 0; program < analyses_.size(); ++program) {
    if (!analyses_[program].profile) continue;
    for (const LayerCondition& condition :
         analyses_[program].profile->layer_conditions(conditions_.team.cores)) {
      for (std::size_t i = 0; i < plan_.loops.size(); ++i) {
        const PlannedLoop& loop = plan_.loops[i];
        if (plan_.calls[loop.call].program == program && loop.account == condition.account) {
          conditions[i].push_back(condition);
        }
      }
    }
  }
  return conditions;
}

const std::string& PlanTraffic::failure(const PlannedLoop& loop) const {
  return analyses_[plan_.calls[loop.call].program].failure;
}

}  // namespace cyclecast
