// Plans a call to a function of a binary: as the nests that it runs with these sizes, under its own rows.
#include <algorithm>

#include "engine/predict/call_plan.hpp"
#include "engine/predict/diagnostics.hpp"
#include "engine/predict/lifting/lifted_nests.hpp"

namespace cyclecast {
namespace {

// The busier of the two stands for both in all that is no sum or mean.
CoreWork together(CoreWork one, CoreWork other) {
  if (other.work.iterations > one.work.iterations) std::swap(one, other);
  LoopWork& work = one.work;
  const LoopWork& more = other.work;
  if (more.iterations.value == 0) return one;
  const double part = more.iterations / (work.iterations + more.iterations);
  const auto blend = [&](auto... members) {
    ((work.*members = work.*members * (1 - part) + more.*members * part), ...);
  };
  blend(&LoopWork::overlapping, &LoopWork::non_overlapping, &LoopWork::start_up, &LoopWork::busiest,
        &LoopWork::flops, &LoopWork::core_loads, &LoopWork::core_stores, &LoopWork::loads, &LoopWork::stores,
        &LoopWork::split_loads, &LoopWork::split_stores);
  work.iterations += more.iterations;
  work.forks += more.forks;
  work.barriers += more.barriers;
  work.reductions += more.reductions;
  if (one.device && other.device) {
    for (const auto sum :
         {&DeviceShare::grids, &DeviceShare::launches, &DeviceShare::results, &DeviceShare::atomics})
      (*one.device).*sum += (*other.device).*sum;
    one.device->requests.insert(one.device->requests.end(), other.device->requests.begin(),
                                other.device->requests.end());
  }
  one.iterations += other.iterations;
  one.instructions += other.instructions;
  return one;
}

void add_to_row(PlannedLoop& row, PlannedLoop loop) {
  std::erase_if(row.diagnostics, [](const Diagnostic& each) { return each.is(says::never_runs); });
  add_once(row.diagnostics, loop.diagnostics);
  if (!row.core) return;
  if (!loop.core || loop.core->work.iterations > row.core->work.iterations)
    row.site.nest_lines = loop.site.nest_lines;
  row.core = loop.core ? together(std::move(*row.core), std::move(*loop.core)) : std::move(loop.core);
}

}  // namespace

CallPlan plan_call(const BinaryFunction& function, const CallSetting& setting) {
  const MachineCode& code = *setting.function.code;
  Sightings seen =
      sight(function, code, BoundKernel(function.signature, setting.sizes, setting.data), setting.effort);
  const LiftedNests nests = lifted(function, code, seen, setting.data);
  const int first_account = setting.before.nests.accounts;
  KnownCounts known{std::move(seen.counts), std::move(seen.guessed), {}};
  for (const int row : nests.listed) known.accounts.push_back(first_account + row);

  CallPlan plan = nests.nests.listed.empty() ? CallPlan{.array_names = setting.before.array_names}
                                             : plan_call(nests.nests, setting, &known);
  plan.accounts = first_account + int(function.listed.size());
  std::vector<PlannedLoop> rows;
  for (const ListedLoop& listed : function.listed) {
    const LoopSite site{setting.number,  std::nullopt,    first_account + int(rows.size()),
                        listed.function, listed.position, {listed.position.line}};
    rows.push_back({site,
                    CoreWork{.work = {.per_cl = {setting.line.value / sizeof(double)}}},
                    {says::never_runs(listed.position)}});
  }
  for (PlannedLoop& loop : plan.loops) {
    for (const SourceLoop* level = &nests.nests.kernel.loops[*loop.site.source_loop]; level != nullptr;
         level = level->parent < 0 ? nullptr : &nests.nests.kernel.loops[level->parent])
      add_once(loop.diagnostics, level->diagnostics);
    PlannedLoop& row = rows[loop.site.account - first_account];
    add_to_row(row, std::move(loop));
  }
  plan.loops = std::move(rows);
  for (Diagnostic& each : plan.diagnostics) {
    if (each.is(says::no_directives)) each = says::binary_scaling({});
  }
  add_once(plan.diagnostics, seen.diagnostics);
  return plan;
}

}  // namespace cyclecast
