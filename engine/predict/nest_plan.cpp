// Plans a call to loops whose bounds and addresses are known.
#include <algorithm>

#include "engine/core/calls.hpp"
#include "engine/predict/call_plan.hpp"
#include "engine/predict/cross_check.hpp"
#include "engine/predict/device/device_plan.hpp"
#include "engine/predict/diagnostics.hpp"
#include "engine/predict/loop_work.hpp"
#include "engine/predict/lowering.hpp"
#include "engine/predict/nest_overlap.hpp"
#include "engine/predict/threading.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// A member or the rows of a renamed argument follow it; what a function makes itself is its own.
std::string name_in_pass(const Array& array, const Kernel& kernel, const Call& call) {
  if (const auto exact = call.arrays.find(array.name); exact != call.arrays.end()) return exact->second;
  const std::size_t stem = array.name.find_first_of(".[");
  if (const auto outer = call.arrays.find(array.name.substr(0, stem)); outer != call.arrays.end()) {
    return outer->second + array.name.substr(stem);
  }
  return array.home || array.row_table >= 0 ? array.name : kernel.name + "::" + array.name;
}

CoreWork repeated(CoreWork core, double repeats) {
  core.work.iterations *= repeats;
  core.work.forks *= repeats;
  core.work.barriers *= repeats;
  core.work.reductions *= repeats;
  core.work.handout.entries *= repeats;
  core.instructions *= repeats;
  return core;
}

// What one call's machine code does.
struct CountedCall {
  Execution execution;
  std::vector<std::optional<Diagnostic>> doubts;  // By source loop, as are the shapes.
  std::vector<LoopShape> shapes;
};

CountedCall counted_call(const NestedLoops& nests, const BoundKernel& bound, const std::vector<int>& arrays,
                         const CallSetting& setting, const KnownCounts* known) {
  const std::size_t loops = bound.loops.size();
  if (!nests.emitted)
    return {{}, std::vector(loops, std::optional(nests.emitted.unknown())), std::vector<LoopShape>(loops)};
  const MachineCode& code = *setting.function.code;
  const EntrySetting entry{arrays, nests.emitted->readings, threads_seen_by(bound.kernel, setting.cores),
                           setting.effort};
  CountedCall counted{known == nullptr
                          ? execution_of(bound, *nests.emitted, code, entry)
                          : execution_of(bound, *nests.emitted, code, known->counts, known->guessed)};
  // Only a source can contradict the counts.
  counted.doubts = known == nullptr ? doubts_about(counted.execution, bound)
                                    : std::vector<std::optional<Diagnostic>>(loops);
  counted.shapes.resize(loops);
  for (const int loop : nests.listed) {
    if (bound.loops[loop].runs() && !counted.doubts[loop])
      counted.shapes[loop] = shape_of(bound, loop, counted.execution, code);
  }
  return counted;
}

// Of the callees whose code is not at hand. A call goes to the loop that is charged most for the code round
// it.
double library_instructions(const Execution& execution, int loop) {
  double instructions = 0;
  for (const OuterCall& call : execution.calls) {
    const auto share = [&](const LoopExecution& each) {
      const auto charge = std::ranges::find(each.charges, call.stretch, &Charge::stretch);
      return charge == each.charges.end() ? 0 : charge->share;
    };
    if (call.owner != listed_elsewhere &&
        std::ranges::max_element(execution.loops, {}, share) - execution.loops.begin() == loop)
      instructions += call.calls * typical_instructions(std::string(call.priced_as));
  }
  return instructions;
}

PlannedLoop planned_source_loop(const BoundKernel& bound, int index, int account, const CountedCall& counted,
                                const std::optional<StretchTimes>& times, const std::vector<Cycles>& overlap,
                                const Threading& threading, const CallSetting& setting) {
  LoopSite site{setting.number, index, account, bound.kernel.name, bound.kernel.loops[index].position};
  Diagnostics diagnostics;
  for (const int level : bound.outwards_from(index)) {
    site.nest_lines.insert(site.nest_lines.begin(), bound.kernel.loops[level].position.line);
    add_once(diagnostics, bound.loops[level].diagnostics);
  }
  if (setting.count > 1) site.nest_lines.insert(site.nest_lines.begin(), 0);

  const BoundLoop& counts = bound.loops[index];
  const auto& unknown = counts.unknown ? counts.unknown : counted.doubts[index];
  if (unknown) return {std::move(site), *unknown, std::move(diagnostics)};
  try {
    auto [core, findings] = cost_of(bound, index, counted.shapes[index],
                                    {setting.function.code, counted.execution, *times, overlap,
                                     setting.scheduler, setting.timetable, setting.line});
    add_once(diagnostics, findings);
    core.instructions += library_instructions(counted.execution, index);
    if (counts.iterations == 0) diagnostics.push_back(says::never_runs(site.position));
    core.work = threading.shared(core.work, index);
    add_once(diagnostics, threading.notes_on(index));
    return {std::move(site), repeated(std::move(core), static_cast<double>(setting.count)),
            std::move(diagnostics)};
  } catch (const Unsupported& reason) {
    return {std::move(site), reason.unknown, std::move(diagnostics)};
  }
}

}  // namespace

CallPlan plan_call(const NestedLoops& nests, const CallSetting& setting, const KnownCounts* known) {
  const Kernel& kernel = nests.kernel;
  CallPlan plan{.array_names = setting.before.array_names,
                .accounts = setting.before.nests.accounts,
                .diagnostics = setting.function.diagnostics};
  for (const Array& array : kernel.arrays) {
    const std::string name = name_in_pass(array, kernel, setting.call);
    plan.arrays.push_back(
        static_cast<int>(std::ranges::find(plan.array_names, name) - plan.array_names.begin()));
    add_once(plan.array_names, name);
  }
  std::vector<int> accounts;
  accounts.reserve(kernel.loops.size());
  for (const SourceLoop& loop : kernel.loops)
    accounts.push_back(loop.inner_loops.empty() ? plan.accounts++ : -1);
  if (known != nullptr) accounts = known->accounts;

  BoundKernel bound(kernel, with_team_size(setting.sizes, kernel, setting.cores), setting.data);
  const Threading threading(nests, bound, setting);
  add_once(plan.diagnostics, threading.diagnostics());
  const CountedCall counted = counted_call(nests, bound, plan.arrays, setting, known);
  std::optional<StretchTimes> times;
  std::vector<Cycles> overlap;
  if (nests.emitted) {
    times.emplace(bound, *nests.emitted, counted.execution, *setting.function.code, setting.timetable);
    add_once(plan.diagnostics, times->diagnostics());
    overlap = nest_overlap(bound, counted.execution, counted.shapes, *times, setting.timetable);
  }
  for (const Position& place : counted.execution.uncounted)
    add_once(plan.diagnostics, says::uncounted_code(place, place.line));
  plan.statements =
      lower(bound,
            {counted.shapes, accounts, plan.arrays, plan.array_names, threading, setting.count, setting.line},
            setting.binder);
  for (const int index : nests.listed)
    plan.loops.push_back(
        planned_source_loop(bound, index, accounts[index], counted, times, overlap, threading, setting));
  add_device_plan(plan, bound, threading, setting);
  plan.sizes = std::move(bound.sizes);
  return plan;
}

}  // namespace cyclecast
