// Plans a call to loops whose bounds and addresses are known.
#include <algorithm>

#include "engine/predict/call_plan.hpp"
#include "engine/predict/cross_check.hpp"
#include "engine/predict/diagnostics.hpp"
#include "engine/predict/loop_work.hpp"
#include "engine/predict/lowering.hpp"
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

LoopWork shared_by_team(LoopWork work, const BoundKernel& bound, int index, bool threaded) {
  const auto& loops = bound.kernel.loops;
  for (const int level : bound.outwards_from(index)) {
    const SourceLoop& loop = loops[level];
    if (!loop.parallel) continue;
    work.parallel = true;
    work.parallel_trips = bound.loops[level].mean_trips();
    work.forks = work.barriers = 0;
    work.serial_build = !threaded || !bound.kernel.has_directives;
    if (bound.loops[level].host != index) continue;
    const double entries = bound.loops[level].entries;
    work.barriers = loop.barrier ? entries : 0;
    if (!bound.kernel.has_directives) work.forks = entries;
    const bool opens_region =
        loop.region >= 0 &&
        std::ranges::find(loops, loop.region, &SourceLoop::region) - loops.begin() == level;
    if (!opens_region) continue;
    const auto around = bound.outwards_from(level);
    work.forks =
        loop.region_depth == 0 ? 1 : bound.loops[around[around.size() - loop.region_depth]].iterations;
  }
  return work;
}

CoreWork repeated(CoreWork core, double repeats) {
  core.work.iterations *= repeats;
  core.work.forks *= repeats;
  core.work.barriers *= repeats;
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
                         const CallSetting& setting) {
  const std::size_t loops = bound.loops.size();
  if (!nests.emitted)
    return {{}, std::vector(loops, std::optional(nests.emitted.unknown())), std::vector<LoopShape>(loops)};
  const MachineCode& code = *setting.function.code;
  CountedCall counted{execution_of(bound, *nests.emitted, code, arrays, setting.cores)};
  counted.doubts = doubts_about(counted.execution, bound);
  counted.shapes.resize(loops);
  for (const int loop : nests.listed) {
    if (bound.loops[loop].runs() && !counted.doubts[loop])
      counted.shapes[loop] = shape_of(bound, loop, counted.execution, code);
  }
  return counted;
}

PlannedLoop planned_source_loop(const NestedLoops& nests, const BoundKernel& bound, int index, int account,
                                const CountedCall& counted, const std::optional<StretchTimes>& times,
                                const CallSetting& setting) {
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
                                    {setting.function.code, counted.execution, *times, setting.scheduler,
                                     setting.timetable, setting.line});
    add_once(diagnostics, findings);
    if (counts.iterations == 0) diagnostics.push_back(says::never_runs(site.position));
    if (!setting.call.serial) core.work = shared_by_team(core.work, bound, index, nests.threaded);
    return {std::move(site), repeated(std::move(core), static_cast<double>(setting.count)),
            std::move(diagnostics)};
  } catch (const Unsupported& reason) {
    return {std::move(site), reason.unknown, std::move(diagnostics)};
  }
}

Diagnostics call_diagnostics(const NestedLoops& nests, const CallSetting& setting) {
  Diagnostics diagnostics = setting.function.diagnostics;
  if (setting.call.serial) return diagnostics;
  if (!nests.kernel.has_directives) {
    diagnostics.push_back(says::no_directives({}));
  } else if (!nests.threaded) {
    diagnostics.push_back(says::directives_not_compiled({}));
  }
  return diagnostics;
}

}  // namespace

CallPlan plan_call(const NestedLoops& nests, const CallSetting& setting) {
  const Kernel& kernel = nests.kernel;
  CallPlan plan{.array_names = setting.before.array_names,
                .accounts = setting.before.nests.accounts,
                .diagnostics = call_diagnostics(nests, setting)};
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

  BoundKernel bound(kernel, setting.sizes, setting.data);
  const CountedCall counted = counted_call(nests, bound, plan.arrays, setting);
  std::optional<StretchTimes> times;
  if (nests.emitted) {
    times.emplace(bound, *nests.emitted, counted.execution, *setting.function.code, setting.timetable);
    add_once(plan.diagnostics, times->unpriced());
  }
  for (const Position& place : counted.execution.uncounted)
    add_once(plan.diagnostics, says::uncounted_code(place, place.line));
  plan.statements = lower(bound,
                          {counted.shapes, accounts, plan.arrays, plan.array_names, setting.count,
                           setting.call.serial, setting.line},
                          setting.binder);
  for (const int index : nests.listed)
    plan.loops.push_back(planned_source_loop(nests, bound, index, accounts[index], counted, times, setting));
  plan.sizes = std::move(bound.sizes);
  return plan;
}

}  // namespace cyclecast
