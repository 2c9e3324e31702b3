#include "engine/predict/explanation.hpp"

#include <algorithm>
#include <climits>

#include "engine/machine/catalogue.hpp"
#include "engine/predict/diagnostics.hpp"
#include "engine/predict/extras.hpp"
#include "engine/predict/scaling_curves.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

std::vector<LevelTime> level_times(const LoopPrediction& loop, const Traffic& isolated,
                                   const Machine& machine) {
  std::vector<LevelTime> levels;
  for (std::size_t level = 0; level <= machine.caches.size(); ++level) {
    const Ecm time = loop.runs() ? ecm(machine, loop.result->core.work, isolated, level) : Ecm{};
    levels.push_back({machine.level_name(level), time.textbook, time.total});
  }
  return levels;
}

std::vector<LoopDetails> loop_details(const Prediction& prediction, const PlanTraffic& traffic, Reuses reuses,
                                      std::vector<Scaling> scalings) {
  const std::vector<Traffic> isolated = traffic.isolated();

  std::vector<std::vector<TrafficRange>> ranges = traffic_ranges(prediction, traffic);
  std::vector<LoopDetails> details(prediction.loops.size());
  for (std::size_t i = 0; i < details.size(); ++i) {
    const LoopPrediction& loop = prediction.loops[i];
    if (!loop.modelled()) continue;
    const LoopResult& result = *loop.result;
    const Roofline roof =
        loop.runs() ? roofline(traffic.machine, result.core.work, result.traffic, traffic.conditions.team)
                    : Roofline{};
    details[i] = {level_times(loop, isolated[i], traffic.machine), std::move(scalings[i]), roof,
                  std::move(reuses[i]), std::move(ranges[i])};
  }
  return details;
}

KernelDetails kernel_details(const KernelPrediction& kernel, const Prediction& prediction,
                             const std::vector<LoopDetails>& loops, Scaling scaling) {
  if (!kernel.timing) return {};
  const LoopDetails& main = loops[kernel.main_loop];
  std::vector<LevelTime> levels;
  for (const LevelTime& level : main.levels) levels.push_back({level.level});

  for (const int index : kernel.loops) {
    const double weight = kernel.weight_of(prediction.loops[index]);
    for (std::size_t i = 0; i < levels.size(); ++i) {
      levels[i].textbook += weight * loops[index].levels[i].textbook;
      levels[i].refined += weight * loops[index].levels[i].refined;
    }
  }
  return {std::move(levels), std::move(scaling)};
}

std::vector<double> total_speed_ups(const Prediction& prediction, const std::vector<KernelDetails>& kernels,
                                    const PlanTraffic& traffic) {
  if (!prediction.takes_time()) return {};
  std::vector<Cycles> by_team(kernels.front().scaling.points.size());
  for (std::size_t kernel = 0; kernel < kernels.size(); ++kernel) {
    for (std::size_t i = 0; i < by_team.size(); ++i)
      by_team[i] += kernels[kernel].scaling.points[i].cycles * prediction.kernels[kernel].work;
  }
  Team team = traffic.conditions.team;
  for (team.cores = 1; team.cores <= std::ssize(by_team); ++team.cores)
    by_team[team.cores - 1] +=
        seconds_of(timed(traffic.plan.extras, traffic.machine, team)) * traffic.machine.clock;
  std::vector<double> speed_ups;
  speed_ups.reserve(by_team.size());
  for (const Cycles time : by_team) speed_ups.push_back(time.value > 0 ? by_team.front() / time : 1);
  return speed_ups;
}

Diagnostics assumed_conditions(const Plan& plan, const Machine& machine, const Conditions& conditions) {
  Diagnostics diagnostics;
  if (plan.sized && !conditions.cold && !plan.program->run) diagnostics.push_back(says::warm_caches({}));
  const Team& team = conditions.team;
  if (machine.topology.domains() > 1 && team.first_touch == FirstTouch::parallel &&
      team.placement == Placement::compact)
    diagnostics.push_back(says::pinned_threads({}));
  const auto takes_chunks = [](const PlannedLoop& loop) {
    return loop.runs() && loop.core->work.handout.schedule != TeamSchedule::fixed;
  };
  if (machine.chunk == TeamCost{} && std::ranges::any_of(plan.loops, takes_chunks))
    diagnostics.push_back(says::chunks_not_priced({}));
  if (conditions.cache_model == CacheModel::simulate) diagnostics.push_back(says::traffic_simulated({}));
  add_once(diagnostics, machine_assumptions(machine));
  return diagnostics;
}

// With the diagnostics that are too dear for each point of a sweep.
Prediction annotated(Prediction prediction, const PlanTraffic& traffic) {
  const std::vector<Diagnostics> breaks = breaks_nearby(prediction, traffic);
  for (std::size_t i = 0; i < breaks.size(); ++i) {
    LoopPrediction& loop = prediction.loops[i];
    add_once(loop.diagnostics, breaks[i]);
    if (!loop.runs()) continue;
    const BytesPerIteration saved =
        loop.result->traffic.back().in() / loop.result->core.work.iterations - loop.result->links.back().in;
    if (constexpr double telling = 0.01; saved.value > telling)
      loop.diagnostics.push_back(says::allocates_evaded(loop.site.position, saved.value));
    if (loop.result->team.clock >= traffic.machine.clock) continue;
    loop.diagnostics.push_back(says::lowered_clock(loop.site.position,
                                                   CHAR_BIT * loop.result->core.work.vector_bytes,
                                                   readable(loop.result->team.clock)));
  }
  add_once(prediction.diagnostics, assumed_conditions(traffic.plan, traffic.machine, traffic.conditions));
  return prediction;
}

// Without a planner, it leaves out what needs other sizes.
Explanation explanation_of(const PlanTraffic& traffic, const Planner* any_planner) {
  // Dozens of further plans of a whole program would take longer than its compilation. Only a break-even is
  // worth them.
  const Planner* planner = traffic.plan.program->run ? nullptr : any_planner;
  Prediction prediction = annotated(evaluate(traffic), traffic);
  Reuses reuses = reuses_of(prediction, traffic);
  if (planner != nullptr) reuses = with_size_limits(std::move(reuses), *planner, traffic);
  ScalingCurves curves = scaling_curves(prediction, traffic, planner);
  std::vector<LoopDetails> loops =
      loop_details(prediction, traffic, std::move(reuses), std::move(curves.loops));
  std::vector<KernelDetails> kernels;
  kernels.reserve(prediction.kernels.size());
  for (std::size_t i = 0; i < prediction.kernels.size(); ++i)
    kernels.push_back(kernel_details(prediction.kernels[i], prediction, loops, std::move(curves.kernels[i])));
  std::vector<double> speed_ups = total_speed_ups(prediction, kernels, traffic);
  auto offload = prediction.takes_time() ? offload_of(traffic, any_planner) : std::nullopt;
  if (offload) add_once(prediction.diagnostics, offload->diagnostics);
  Ranges ranges = ranges_of(prediction, traffic, planner);
  return {std::move(prediction), traffic.machine,    std::move(loops), std::move(kernels),
          std::move(speed_ups),  std::move(offload), std::move(ranges)};
}

}  // namespace

Explanation explain(const Planner& planner, const Machine& machine, const Conditions& conditions) {
  const Plan plan = planner.plan(machine, conditions);
  return explanation_of(PlanTraffic(plan, machine, conditions), &planner);
}

Explanation explain(const Plan& plan, const Machine& machine, const Conditions& conditions) {
  return explanation_of(PlanTraffic(plan, machine, conditions), nullptr);
}

}  // namespace cyclecast
