// Plans a call to loops whose bounds and addresses are known.
#include <algorithm>

#include "engine/predict/call_plan.hpp"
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

LoopWork repeated(LoopWork work, double repeats) {
  work.iterations *= repeats;
  work.forks *= repeats;
  work.barriers *= repeats;
  return work;
}

PlannedLoop planned_source_loop(const NestedLoops& nests, const BoundKernel& bound, int index, int account,
                                const CallSetting& setting) {
  LoopSite site{setting.number, index, account, bound.kernel.name, bound.kernel.loops[index].position};
  Diagnostics diagnostics;
  for (const int level : bound.outwards_from(index)) {
    site.nest_lines.insert(site.nest_lines.begin(), bound.kernel.loops[level].position.line);
    add_once(diagnostics, bound.loops[level].diagnostics);
  }
  if (setting.count > 1) site.nest_lines.insert(site.nest_lines.begin(), 0);

  const BoundLoop& counts = bound.loops[index];
  const auto& unknown =
      counts.unknown || counts.iterations == 0 ? counts.unknown : nests.matches[index].unknown;
  if (unknown) return {std::move(site), *unknown, std::move(diagnostics)};
  try {
    auto [core, findings] =
        cost_of(bound, index,
                {setting.function.code, nests.matches, setting.scheduler, setting.timetable, setting.line});
    add_once(diagnostics, findings);
    if (counts.iterations == 0) diagnostics.push_back(says::never_runs(site.position));
    if (!setting.call.serial) core.work = shared_by_team(core.work, bound, index, nests.threaded);
    core.work = repeated(core.work, static_cast<double>(setting.count));
    return {std::move(site), std::move(core), std::move(diagnostics)};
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
  plan.statements = lower(
      bound, {nests.matches, accounts, plan.arrays, plan.array_names, setting.count, setting.call.serial},
      setting.binder);
  for (const int index : nests.listed)
    plan.loops.push_back(planned_source_loop(nests, bound, index, accounts[index], setting));
  plan.sizes = std::move(bound.sizes);
  return plan;
}

}  // namespace cyclecast
