#include "engine/predict/estimates.hpp"

#include <algorithm>
#include <utility>

#include "engine/predict/bound_kernel.hpp"
#include "engine/predict/run_diagnostics.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

// Judgements. Scalar code runs at about this rate, give or take a factor of two ...
constexpr double operations_per_cycle = 2;
// ... so estimates of this share of a run leave its total about as good as the model's.
constexpr double most_estimated_share = 0.1;
// Means mislead where one line has several loops, as a hash table's search and its rare rebuilding.
constexpr double most_instructions_per_operation = 5, least_checked_operations = 1000;
constexpr double operations_to_repeat = 2;  // A count and a branch.

double operations_of_iterations(const BoundKernel& bound, int loop) {
  double each = operations_to_repeat;
  for (const Step& step : bound.kernel.loops[loop].steps)
    each += bound.share_of(step.guard, loop) * std::max(1.0, step.operations.total());
  return each * bound.loops[loop].iterations;
}

// The first size without a value that the trips of this loop, or of one round it, depend on.
std::optional<Diagnostic> lacking_size(const BoundKernel& bound, int loop,
                                       const std::set<std::string>& missing) {
  std::set<std::string> used;
  for (const int level : bound.outwards_from(loop)) {
    const SourceLoop& source = bound.kernel.loops[level];
    if (source.trips) source.trips->collect_sizes(used);
    for (const Route& route : bound.kernel.guards[source.guard]) route.when.collect_sizes(used);
  }
  const auto lacking = std::ranges::find_first_of(used, missing);
  if (lacking == used.end()) return std::nullopt;
  return says::size_not_recorded(bound.kernel.loops[loop].position, *lacking);
}

CoreWork estimated_work(double operations, double iterations, Diagnostic cause, const CallSetting& setting) {
  CoreWork core{.iterations = {iterations}, .instructions = operations, .estimated = std::move(cause)};
  core.work.iterations = core.iterations;
  core.work.per_cl = {setting.line.value / core.work.element_bytes};
  core.work.row = core.iterations;
  if (iterations > 0) core.work.overlapping = Cycles{operations / operations_per_cycle} / core.iterations;
  return done_times(std::move(core), static_cast<double>(setting.count));
}

void replace_by_estimate(PlannedLoop& loop, CoreWork work) {
  Diagnostic estimate = says::estimated_loop(loop.site.position);
  estimate.message += work.estimated->message;
  loop.diagnostics = {std::move(estimate)};
  loop.core = std::move(work);
}

// The loop's trips may be what is unknown, and are then taken to be enough for any team.
void share_as_written(LoopWork& work, const Kernel& kernel, int loop, const BoundKernel* counted) {
  constexpr double many_trips = 1e6;
  for (int level = loop; level >= 0; level = kernel.loops[level].parent) {
    if (!kernel.loops[level].sharing) continue;
    work.parallel = true;
    work.parallel_trips = counted != nullptr && !counted->loops[level].unknown
                              ? counted->loops[level].mean_trips()
                              : many_trips;
  }
}

// A loop whose trips are known has the operations of its source. The others share all that those leave over.
void estimate_unknown_loops(CallPlan& plan, const CallSetting& setting, const std::set<std::string>& missing,
                            double operations) {
  const BoundKernel bound(*setting.function.kernel(), setting.sizes, setting.data);
  const auto is_counted = [&](int loop) {
    return !bound.loops[loop].unknown && !lacking_size(bound, loop, missing);
  };
  std::vector<double> hosted(bound.loops.size());
  for (int loop = 0; loop < std::ssize(bound.loops); ++loop) {
    if (!is_counted(loop)) continue;
    const double own = operations_of_iterations(bound, loop);
    hosted[bound.loops[loop].host] += own;
    operations = std::max(0.0, operations - own);
  }
  const auto uncounted = static_cast<double>(std::ranges::count_if(
      plan.loops, [&](const PlannedLoop& loop) { return !is_counted(*loop.site.source_loop); }));
  for (PlannedLoop& loop : plan.loops) {
    const int index = *loop.site.source_loop;
    if (auto lacking = lacking_size(bound, index, missing)) loop.core = std::move(*lacking);
    if (loop.core) continue;
    CoreWork work =
        is_counted(index)
            ? estimated_work(hosted[index], bound.loops[index].iterations, loop.core.unknown(), setting)
            : estimated_work(operations / uncounted, 1, loop.core.unknown(), setting);
    if (!setting.call.serial) share_as_written(work.work, bound.kernel, index, &bound);
    replace_by_estimate(loop, std::move(work));
  }
}

// With the loops that a plan of it would have.
CallPlan wholly_estimated(const CallSetting& setting, const Diagnostic& cause, double operations) {
  const auto& nests = std::get<NestedLoops>(setting.function.body);
  CallPlan plan{.array_names = setting.before.array_names, .accounts = setting.before.nests.accounts};
  for (const int index : nests.listed) {
    const Position& place = nests.kernel.loops[index].position;
    PlannedLoop& loop = plan.loops.emplace_back(
        LoopSite{setting.number, index, plan.accounts++, nests.kernel.name, place, {place.line}});
    CoreWork work = estimated_work(operations / static_cast<double>(nests.listed.size()), 1, cause, setting);
    if (!setting.call.serial) share_as_written(work.work, nests.kernel, index, nullptr);
    replace_by_estimate(loop, std::move(work));
  }
  return plan;
}

double most_instructions_of_a_loop(const CallPlan& plan) {
  double most = 0;
  for (const PlannedLoop& loop : plan.loops) {
    // The recording does not count what a library does.
    if (loop.core && loop.core->steady && loop.core->steady->time->calls.value == 0)
      most = std::max(most, loop.core->instructions);
  }
  return most;
}

// What is unknown outside the loops may be all that the recording saw beyond their instructions.
void estimate_code_between_loops(CallPlan& plan, const CallSetting& setting, double operations) {
  const auto role = [](const Diagnostic& diagnostic) { return diagnostic.kind->role; };
  const auto unknown = std::ranges::find(plan.diagnostics, Role::unknown, role);
  if (unknown == plan.diagnostics.end()) return;
  const Diagnostic cause = std::move(*unknown);
  std::erase_if(plan.diagnostics, [&](const Diagnostic& each) { return role(each) == Role::unknown; });
  const BoundKernel bound(*setting.function.kernel(), setting.sizes, setting.data);
  double in_loops = 0;
  for (int loop = 0; loop < std::ssize(bound.loops); ++loop) {
    if (bound.loops[loop].runs()) in_loops += operations_of_iterations(bound, loop);
  }
  // A recording also counts the arithmetic of addresses, of which a source loop's steps say nothing.
  constexpr double most_operations_per_step = 4;
  if (operations > most_operations_per_step * in_loops) plan = wholly_estimated(setting, cause, operations);
}

}  // namespace

CallPlan plan_or_estimate(const CallSetting& setting, const std::set<std::string>& missing,
                          const RecordedWork& recorded) {
  const double operations = recorded.operations;
  try {
    CallPlan plan = plan_call(std::get<NestedLoops>(setting.function.body), setting);
    if (const double counted = most_instructions_of_a_loop(plan) / static_cast<double>(setting.count);
        recorded.has_mean_trips &&
        counted > most_instructions_per_operation * std::max(operations, least_checked_operations))
      return wholly_estimated(setting, says::more_than_recorded({}, counted, operations), operations);
    if (!missing.empty() ||
        !std::ranges::all_of(plan.loops, [](const PlannedLoop& loop) { return bool(loop.core); }))
      estimate_unknown_loops(plan, setting, missing, operations);
    estimate_code_between_loops(plan, setting, operations);
    return plan;
  } catch (const Failure& failure) {  // Such as an index that overflows with a stand-in.
    return wholly_estimated(setting, says::call_not_planned({}, failure.what()), operations);
  }
}

CoreWork done_times(CoreWork core, double times) {
  LoopWork& work = core.work;
  work.iterations *= times;
  for (double* count :
       {&work.forks, &work.barriers, &work.reductions, &work.handout.entries, &core.instructions})
    *count *= times;
  return core;
}

Diagnostics verdict_on_estimates(const std::vector<LoopPrediction>& loops, Seconds total) {
  std::vector<const LoopPrediction*> estimated;
  Seconds sum;
  for (const LoopPrediction& loop : loops) {
    if (!loop.runs() || !loop.result->core.estimated) continue;
    estimated.push_back(&loop);
    sum += loop.seconds();
  }
  if (sum.value <= 0) return {};
  if (sum <= total * most_estimated_share) return {says::little_is_estimated({}, 100 * (sum / total))};
  Diagnostics unknowns{says::much_is_estimated({}, 100 * (sum / total), 100 * most_estimated_share)};
  std::ranges::stable_sort(estimated, std::greater(), &LoopPrediction::seconds);
  for (auto loop = estimated.begin(); loop != estimated.end() && sum > total * most_estimated_share; ++loop) {
    Diagnostic cause = *(*loop)->result->core.estimated;
    cause.place = (*loop)->site.position;
    cause.message = Phrase::of("{0}, line {1}: ", (*loop)->site.function, cause.place.line) + cause.message;
    add_once(unknowns, std::move(cause));
    sum -= (*loop)->seconds();
  }
  return unknowns;
}

}  // namespace cyclecast
