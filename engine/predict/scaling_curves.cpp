#include "engine/predict/scaling_curves.hpp"

#include <algorithm>
#include <utility>

#include "engine/predict/threading.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

// A link this busy gains nothing to speak of from another core. A judgement: the model only nears 1.
constexpr double full_utilisation = 0.97;

struct LoopOnTeam {
  TeamTime time;
  Cls lines;  // Zero if it does not run.
};

// Times the loops of one plan on any team.
std::vector<LoopOnTeam> loops_on(const Team& team, const PlanTraffic& traffic) {
  const std::vector<Traffic> moved = team.cores == traffic.conditions.team.cores
                                         ? traffic.as_asked()
                                         : traffic.on(hierarchy_of(traffic.machine, team));
  std::vector<LoopOnTeam> loops(moved.size());
  for (std::size_t i = 0; i < loops.size(); ++i) {
    const PlannedLoop& loop = traffic.plan.loops[i];
    if (!loop.runs() || traffic.unknown(loop.site)) continue;
    const LoopWork& work = loop.core->work;
    loops[i] = {team_time(traffic.machine, work, moved[i], team), work.iterations / work.per_cl};
  }
  return loops;
}

// The plan of the latest team, where that differs from the one asked for.
class OtherPlans {
 public:
  OtherPlans(const PlanTraffic& asked, const Planner* planner)
      : asked_(asked), planner_(planner), conditions_(asked.conditions) {}

  // Null if the plan that was asked for serves, or has to.
  const PlanTraffic* traffic_for(int cores) {
    const int number = plan_number(*asked_.plan.program, cores);
    if (planner_ == nullptr || number == plan_number(*asked_.plan.program, asked_.conditions.team.cores))
      return nullptr;
    if (std::exchange(number_, number) != number) replan(cores);
    return traffic_ ? &*traffic_ : nullptr;
  }

 private:
  void replan(int cores) {
    traffic_.reset();
    conditions_.team.cores = cores;
    try {
      plan_ = planner_->plan(asked_.machine, conditions_);
    } catch (const InputError&) {
      return;  // No loop runs on this team.
    }
    const auto is_as_known = [](const PlannedLoop& here, const PlannedLoop& asked) {
      return here.core || !asked.core;
    };
    if (std::ranges::equal(plan_.loops, asked_.plan.loops, is_as_known))
      traffic_.emplace(plan_, asked_.machine, conditions_);
  }

  const PlanTraffic& asked_;
  const Planner* planner_;
  Conditions conditions_;
  int number_ = 0;
  Plan plan_;
  std::optional<PlanTraffic> traffic_;
};

void add_point(Scaling& scaling, int cores, CyclesPerCl cycles) {
  const bool compares = !scaling.points.empty() && cycles.value > 0;
  scaling.points.push_back({cores, cycles, compares ? scaling.points.front().cycles / cycles : 1});
}

}  // namespace

ScalingCurves scaling_curves(const Prediction& prediction, const PlanTraffic& traffic,
                             const Planner* planner) {
  ScalingCurves curves{std::vector<Scaling>(prediction.loops.size()),
                       std::vector<Scaling>(prediction.kernels.size())};
  OtherPlans others(traffic, planner);
  Team team = traffic.conditions.team;
  for (team.cores = 1; team.cores <= traffic.machine.topology.cores(); ++team.cores) {
    const std::vector<LoopOnTeam> as_asked = loops_on(team, traffic);
    const PlanTraffic* other = others.traffic_for(team.cores);
    const std::vector<LoopOnTeam> running = other == nullptr ? as_asked : loops_on(team, *other);
    for (std::size_t i = 0; i < curves.loops.size(); ++i) {
      const bool runs_in_both = as_asked[i].lines.value > 0 && running[i].lines.value > 0;
      const TeamTime& time = (runs_in_both ? running : as_asked)[i].time;
      add_point(curves.loops[i], team.cores, time.total);
      if (!curves.loops[i].saturation && time.utilisation >= full_utilisation)
        curves.loops[i].saturation = team.cores;
    }
    for (std::size_t i = 0; i < curves.kernels.size(); ++i) {
      const KernelPrediction& kernel = prediction.kernels[i];
      CyclesPerCl cycles;
      for (const int loop : kernel.loops)
        cycles += (kernel.work.value > 0 ? running[loop].lines / kernel.work : 0) * running[loop].time.total;
      add_point(curves.kernels[i], team.cores, cycles);
      curves.kernels[i].saturation = curves.loops[kernel.main_loop].saturation;
    }
  }
  return curves;
}

}  // namespace cyclecast
