#include "engine/predict/planner.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/predict/call_plan.hpp"
#include "engine/predict/run_plan.hpp"
#include "engine/predict/unused_choices.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// The core model knows instructions, and not always their lines.
PlannedLoop with_places(PlannedLoop loop) {
  const auto placed = [&](Diagnostic diagnostic) {
    if (diagnostic.place.line == 0) diagnostic.place = loop.site.position;
    return diagnostic;
  };
  for (Diagnostic& diagnostic : loop.diagnostics) diagnostic = placed(std::move(diagnostic));
  if (!loop.core) loop.core = placed(loop.core.unknown());
  return loop;
}

void reject_idle(const Plan& plan) {
  if (std::ranges::any_of(plan.loops, [](const PlannedLoop& loop) { return !loop.core || loop.runs(); }))
    return;
  std::vector<std::string> sizes;
  for (const auto& [name, value] : plan.sizes) sizes.push_back(fmt::format("{} = {}", name, value));
  throw InputError(fmt::format("{}: every loop makes zero trips{}{}; give sizes with which one runs",
                               plan.program->input, sizes.empty() ? "" : " with ", joined(sizes, ", ")));
}

}  // namespace

void append_call(Plan& plan, CallPlan call, std::int64_t count) {
  Pass& pass = plan.passes.back();
  plan.calls.push_back({.pass = static_cast<int>(plan.passes.size()) - 1,
                        .first_statement = pass.nests.body.size(),
                        .statements = call.statements.size(),
                        .count = count,
                        .sizes = std::move(call.sizes),
                        .arrays = std::move(call.arrays),
                        .known = !has_unknown(call.diagnostics),
                        .transfers = std::move(call.transfers),
                        .resident = std::move(call.resident)});
  pass.array_names = std::move(call.array_names);
  pass.nests.arrays = static_cast<int>(pass.array_names.size());
  pass.nests.accounts = call.accounts;
  std::ranges::move(call.statements, std::back_inserter(pass.nests.body));
  for (PlannedLoop& loop : call.loops) plan.loops.push_back(with_places(std::move(loop)));
  add_once(plan.diagnostics, call.diagnostics);
}

Planner::Planner(std::shared_ptr<const Program> program, const Target& target, double effort)
    : program_(std::move(program)), scheduler_(std::make_shared<Scheduler>(target)), effort_(effort) {}

Plan Planner::plan(const Machine& machine, const Conditions& conditions) const {
  const Program& program = *program_;
  if (program.run) return plan_run(program_, machine, conditions, *scheduler_);
  SizeBinder binder(program, conditions);
  std::vector<BoundCall> bound;
  bound.reserve(program.calls.size());
  for (const Call& call : program.calls) bound.push_back(binder.bind(call));
  Plan plan{.program = program_,
            .sized = std::ranges::all_of(bound, &BoundCall::sized),
            .diagnostics = binder.diagnostics()};
  if (program.updates) plan.updates = static_cast<double>(binder.value_of(*program.updates));
  binder.check();
  if (!conditions.lenient) reject_unused_choices(conditions.data, program);

  Timetable& timetable = scheduler_->timetable(machine.core);
  for (int number = 0; number < std::ssize(program.calls); ++number) {
    const Call& call = program.calls[number];
    const Function& function = program.callee(number);
    if (plan.passes.empty() || program.order == CallOrder::apart) plan.passes.emplace_back();
    const DataOptions data = merged(merged(conditions.data, call.data), program.data);
    const CallSetting setting{number,
                              call,
                              function,
                              bound[number].count,
                              bound[number].sizes,
                              data,
                              plan.passes.back(),
                              machine.line,
                              conditions.team.cores,
                              binder,
                              *scheduler_,
                              timetable,
                              effort_,
                              machine.accelerator ? &*machine.accelerator : nullptr,
                              program.order == CallOrder::in_turn};
    append_call(plan, std::visit([&](const auto& body) { return plan_call(body, setting); }, function.body),
                setting.count);
  }
  binder.check();  // A span may name further sizes.
  plan.sizes = binder.by_user_name();
  reject_idle(plan);
  return plan;
}

}  // namespace cyclecast
