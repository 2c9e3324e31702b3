#include "engine/predict/ranges.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>

#include "engine/core/diagnostics.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/machine/machine_keys.hpp"
#include "engine/model/sharing.hpp"
#include "engine/predict/diagnostics.hpp"
#include "engine/predict/range_diagnostics.hpp"
#include "engine/predict/sensitivity.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

// Natural logarithms of real over predicted time, between which nine in ten lie. docs/ranges.md has their
// sources.
struct Spread {
  double below = 0, above = 0;
};

namespace model_error {
constexpr Spread by_chain{0.14, 0.10}, by_throughput{0.24, 0.24}, round_loops{0.28, 0.38};
// Of code that is predicted to run many instructions a cycle, where any small hindrance shows.
constexpr Spread at_full_speed{0.20, 0.42};
constexpr double calm_pace = 2.5, full_pace = 4;
constexpr Spread in_cache{0.15, 0.18}, in_memory{0.15, 0.18}, synchronising{0.3, 0.5};
constexpr Spread of_latencies{1.3, 0.7};  // Of the time spent on misses that no prefetcher foresees.
constexpr Spread of_estimates{0.7, 0.7}, of_placeholders{1.7, 1.1}, of_other_host{0.35, 0.35};
// The part that loops with the same bound have in common; the rest is each one's own.
constexpr double common = 0.6, own = 0.8;
}  // namespace model_error

// By Standing, beyond the error on a calibrated host.
constexpr std::array error_of_figures{0.0, 0.10, 0.18}, error_of_clock{0.0, 0.02, 0.10};

Spread blend(Spread from, Spread to, double share) {
  return {std::lerp(from.below, to.below, share), std::lerp(from.above, to.above, share)};
}

Spread core_error(const CoreWork& core) {
  if (!core.steady) return model_error::round_loops;
  const CoreTime& trip = *core.steady->time;
  const Cycles steady = trip.total * (core.work.iterations / core.steady->iterations);
  const Cycles all = (std::max(core.work.overlapping, core.work.non_overlapping) + core.work.start_up) *
                     core.work.iterations;
  if (steady.value <= 0 || all.value <= 0) return model_error::round_loops;
  return blend(trip.has_one_limit ? model_error::by_chain : model_error::by_throughput,
               model_error::round_loops, 1 - std::min(all / steady, steady / all));
}

FigureGroup figures_behind(BoundBy bound) {
  constexpr std::array groups{FigureGroup::core, FigureGroup::links, FigureGroup::memory,
                              FigureGroup::threads};
  return groups.at(static_cast<std::size_t>(bound));
}

// Half the distance between the quartiles of a calibration's samples.
double drift_of(const Machine& machine, BoundBy bound) {
  const auto spread = machine.spreads.find("memory.one_core.copy");
  return bound == BoundBy::memory && spread != machine.spreads.end() ? spread->second / 2 : 0;
}

void add_figures(Uncertainty& doubts, const Machine& machine, BoundBy bound) {
  const auto add = [&](FigureGroup group, const auto& errors, double drift) {
    const double error =
        std::hypot(errors.at(static_cast<std::size_t>(provenance_of(machine, group).standing)), drift);
    doubts.add({Cause::machine_figures, static_cast<int>(group), std::hash<std::string>{}(machine.name)},
               error, error);
  };
  add(figures_behind(bound), error_of_figures, drift_of(machine, bound));
  if (bound == BoundBy::core || bound == BoundBy::cache) add(FigureGroup::clock, error_of_clock, 0);
}

// The same machine code has the same error, whatever its name.
std::size_t identity_of(const CoreWork& core) {
  if (!core.steady) return 0;
  return std::hash<double>{}(core.steady->time->total.value) ^ core.steady->instructions().size();
}

bool has(const LoopPrediction& loop, const DiagnosticKind& kind) {
  return std::ranges::any_of(loop.diagnostics, [&](const Diagnostic& each) { return each.is(kind); });
}

Uncertainty of_model_and_machine(const LoopPrediction& loop, const Machine& machine, int cores) {
  const LoopResult& result = *loop.result;
  const BoundBy bound = result.timing.bound;
  const Spread working = bound == BoundBy::core    ? core_error(result.core)
                         : bound == BoundBy::cache ? model_error::in_cache
                                                   : model_error::in_memory;
  const double pace = result.timing.instructions / (loop.seconds() * machine.clock).value / cores;
  const Spread hurried =
      blend(working, model_error::at_full_speed,
            std::clamp((pace - model_error::calm_pace) / (model_error::full_pace - model_error::calm_pace),
                       0.0, 1.0));
  const Spread error =
      blend(hurried, model_error::synchronising, result.team.synchronisation / result.team.total);
  Uncertainty doubts(loop.seconds());
  for (const auto& [whose, share] :
       {std::pair{std::size_t{0}, model_error::common}, {identity_of(result.core) | 1, model_error::own}})
    doubts.add({Cause::model, static_cast<int>(bound), whose}, share * error.below, share * error.above);
  add_figures(doubts, machine, bound);
  double waiting = 0;
  for (const Refinement& refinement : result.ecm.refinements)
    waiting += refinement.is_latency ? refinement.cycles / result.ecm.total : 0;
  doubts.add({Cause::model, static_cast<int>(bound), 2},
             {loop.seconds() * (1 + waiting * std::expm1(-model_error::of_latencies.below)),
              loop.seconds() * (1 + waiting * std::expm1(model_error::of_latencies.above))});
  if (result.core.estimated)
    doubts.add({Cause::estimates}, model_error::of_estimates.below, model_error::of_estimates.above);
  if (has(loop, says::placeholder_cost))
    doubts.add({Cause::operands}, model_error::of_placeholders.below, model_error::of_placeholders.above);
  return doubts;
}

void add_cache_breaks(std::vector<Uncertainty>& loops, const Prediction& prediction,
                      const PlanTraffic& traffic) {
  // Half as far as a warning looks: real caches give way gradually, so their times lie well between its ends.
  const double margin = std::sqrt(break_margin);
  const Team& team = traffic.conditions.team;
  const auto with_capacities_times = [&](double factor) {
    Hierarchy hierarchy = hierarchy_of(traffic.machine, team);
    for (CacheShape& cache : hierarchy.caches) cache.capacity *= factor;
    return traffic.on(hierarchy);
  };
  const auto larger = with_capacities_times(margin), smaller = with_capacities_times(1 / margin);
  for (std::size_t i = 0; i < loops.size(); ++i) {
    const auto same = [](const LinkTraffic& a, const LinkTraffic& b) { return a.in() == b.in(); };
    if (!prediction.loops[i].runs() || std::ranges::equal(larger[i], smaller[i], same)) continue;
    const LoopResult& result = *prediction.loops[i].result;
    const auto time_with = [&](const Traffic& moved) {
      return result.timing.seconds *
             (team_time(traffic.machine, result.core.work, moved, team).total / result.timing.cycles);
    };
    loops[i].add({Cause::cache_break}, {time_with(larger[i]), time_with(smaller[i])});
  }
}

bool has_branches(const LoopPrediction& loop) {
  return has(loop, says::condition_probability) || has(loop, says::guessed_machine_branch) ||
         has(loop, says::unexplained_branch);
}

bool has_indices(const LoopPrediction& loop) {
  return has(loop, says::random_indices) || has(loop, says::stream_locality);
}

bool depends_on_data(const LoopPrediction& loop) {
  return loop.runs() && (has_branches(loop) || has_indices(loop) || has(loop, says::mean_trips) ||
                         has(loop, says::rarer_way_mispredicted) || has(loop, says::operands_decide));
}

// A recording has seen its data.
void add_data(std::vector<Uncertainty>& loops, const Prediction& usual, const PlanTraffic& traffic,
              const Planner& planner) {
  constexpr double rare = 0.1;  // A judgement: how one-sided a branch of unknown odds may be.
  if (usual.program->run || std::ranges::none_of(usual.loops, depends_on_data)) return;
  std::vector<std::pair<Outlook, double>> outlooks{{Outlook::worst, even_odds}, {Outlook::best, rare}};
  if (std::ranges::any_of(usual.loops, has_branches)) outlooks.emplace_back(Outlook::best, 1 - rare);
  std::vector<Prediction> others;
  for (const auto& [outlook, odds] : outlooks) {
    Conditions conditions = unsimulated(traffic.conditions);
    conditions.data.outlook = outlook;
    conditions.data.assumed_odds = odds;
    others.push_back(evaluate(planner.plan(traffic.machine, conditions), traffic.machine, conditions));
  }
  for (std::size_t i = 0; i < loops.size(); ++i) {
    const LoopPrediction& loop = usual.loops[i];
    if (!loop.runs()) continue;
    Ends<Seconds> times{loop.seconds(), loop.seconds()};
    bool by_traffic = false;
    for (const Prediction& other : others) {
      if (!other.loops[i].runs()) continue;
      const Seconds time = other.loops[i].seconds();
      if (time > times.high) by_traffic = other.loops[i].result->timing.bound != BoundBy::core;
      times = {std::min(times.low, time), std::max(times.high, time)};
    }
    loops[i].add({has_indices(loop) && by_traffic    ? Cause::indices
                  : has(loop, says::operands_decide) ? Cause::operands
                                                     : Cause::branches},
                 times);
  }
}

}  // namespace

Ranges ranges_of(const Prediction& prediction, const PlanTraffic& traffic, const Planner* planner) {
  std::vector<Uncertainty> loops(prediction.loops.size());
  for (std::size_t i = 0; i < loops.size(); ++i) {
    const LoopPrediction& loop = prediction.loops[i];
    if (!loop.runs() || loop.seconds().value <= 0) continue;
    loops[i] = of_model_and_machine(loop, traffic.machine,
                                    working_team(loop.result->core.work, traffic.conditions.team).cores);
    const double rough = traffic.plan.calls[loop.site.call].error_of_fits;
    loops[i].add({Cause::fits}, rough, rough);
  }
  add_cache_breaks(loops, prediction, traffic);
  if (planner != nullptr) add_data(loops, prediction, traffic, *planner);

  Ranges ranges;
  Uncertainty total;
  for (const KernelPrediction& kernel : prediction.kernels) {
    Uncertainty sum;
    for (const int loop : kernel.loops) sum.include(loops[loop]);
    total.include(sum);
    ranges.kernels.emplace_back(std::move(sum));
  }
  for (const TimedExtra& extra : prediction.extras) {
    Uncertainty doubts(extra.seconds);
    doubts.add({Cause::other_host}, model_error::of_other_host.below, model_error::of_other_host.above);
    total.include(ranges.extras.emplace_back(std::move(doubts)).causes);
  }
  for (Uncertainty& loop : loops) ranges.loops.emplace_back(std::move(loop));
  ranges.total = Range(std::move(total));
  return ranges;
}

Diagnostic narrowing(const Range& range, const Machine& machine) {
  const Doubt doubt = range.causes.main_doubt();
  switch (doubt.cause) {
    case Cause::machine_figures: {
      const std::string_view group = figure_group_names.at(doubt.detail);
      const Standing standing = provenance_of(machine, static_cast<FigureGroup>(doubt.detail)).standing;
      return standing == Standing::measured
                 ? says::range_of_drift({}, group, machine.name)
                 : says::range_of_figures({}, group, machine.name,
                                          standing_names.at(static_cast<std::size_t>(standing)));
    }
    case Cause::branches:
      return says::range_of_branches({});
    case Cause::indices:
      return says::range_of_indices({});
    case Cause::operands:
      return says::range_of_operands({});
    case Cause::cache_break:
      return says::range_of_break({});
    case Cause::estimates:
      return says::range_of_estimates({});
    case Cause::fits:
      return says::range_of_fits({});
    case Cause::other_host:
      return says::range_of_other_host({});
    case Cause::model:
      break;
  }
  return says::range_of_model({}, name_of(static_cast<BoundBy>(doubt.detail)));
}

double error_of_gains(const Machine& machine) {
  constexpr double on_calibrated_host = 0.14;
  const Standing standing = std::max(provenance_of(machine, FigureGroup::core).standing,
                                     provenance_of(machine, FigureGroup::memory).standing);
  // Half of an error in the figures is taken to be the same before and after.
  return std::hypot(on_calibrated_host, error_of_figures.at(static_cast<std::size_t>(standing)) / 2);
}

}  // namespace cyclecast
