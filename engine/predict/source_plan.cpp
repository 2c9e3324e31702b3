#include "engine/predict/source_plan.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/predict/loop_work.hpp"
#include "engine/predict/lowering.hpp"
#include "engine/predict/unused_choices.hpp"
#include "engine/program/choices.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// A member or the rows of a renamed argument follow it; what a function makes itself is its own.
std::string name_in_program(const Array& array, const Kernel& kernel, const Call& call) {
  if (const auto exact = call.arrays.find(array.name); exact != call.arrays.end()) return exact->second;
  const std::size_t stem = array.name.find_first_of(".[");
  if (const auto outer = call.arrays.find(array.name.substr(0, stem)); outer != call.arrays.end()) {
    return outer->second + array.name.substr(stem);
  }
  return array.home || array.row_table >= 0 ? array.name : kernel.name + "::" + array.name;
}

void check_arguments(const Kernel& kernel, const Call& call) {
  const auto check = [&](const auto& table) {
    for (const auto& [argument, value] : table) {
      const auto is_meant = [&](const auto& known) {
        return means(argument, known.name) || known.name.starts_with(argument + ".");
      };
      if (std::ranges::any_of(kernel.inputs, is_meant) || std::ranges::any_of(kernel.arrays, is_meant) ||
          std::ranges::any_of(kernel.sizes, is_meant))
        continue;
      std::vector<std::string> names;
      std::ranges::transform(kernel.inputs, std::back_inserter(names), &Input::name);
      throw InputError(fmt::format("{}: {} has no argument '{}'; {}", call.place, kernel.name, argument,
                                   suggest(argument, names)));
    }
  };
  check(call.arrays);
  check(call.sizes);
  check(call.values);
}

void add_team_work(LoopWork& work, const BoundKernel& bound, int index, bool uses_openmp) {
  const auto& loops = bound.kernel.loops;
  for (const int level : bound.outwards_from(index)) {
    const SourceLoop& loop = loops[level];
    if (!loop.parallel) continue;
    work.parallel = true;
    work.parallel_trips = bound.loops[level].mean_trips();
    work.forks = work.barriers = 0;
    work.serial_build = !uses_openmp || !bound.kernel.has_directives;
    if (bound.loops[level].host != index) continue;
    const double entries = bound.loops[level].entries;
    work.barriers = loop.barrier ? entries : 0;
    if (!bound.kernel.has_directives) work.forks = entries;
    if (loop.region < 0 ||
        std::ranges::find(loops, loop.region, &SourceLoop::region) - loops.begin() != level)
      continue;
    const auto around = bound.outwards_from(level);
    work.forks =
        loop.region_depth == 0 ? 1 : bound.loops[around[around.size() - loop.region_depth]].iterations;
  }
}

std::string threading_note(const Kernel& kernel, bool uses_openmp) {
  if (!kernel.has_directives)
    return "the source has no OpenMP directives; scaling assumes that each nest's outer loop runs in "
           "parallel";
  return uses_openmp ? "" : "scaling follows the OpenMP directives, though the flags lack -fopenmp";
}

class Planner {
 public:
  Planner(const Study& study, const Machine& machine, const Conditions& conditions, Scheduler& scheduler)
      : study_(study),
        machine_(machine),
        conditions_(conditions),
        scheduler_(scheduler),
        timetable_(scheduler.timetable(machine.core)),
        binder_(study.workload(), conditions, study.request().input.string()) {}

  Plan run() {
    const Workload& workload = study_.workload();
    for (std::size_t i = 0; i < workload.calls.size(); ++i) {
      const Call& call = workload.calls[i];
      const Kernel& kernel = study_.calls()[i].compiled->kernel;
      check_arguments(kernel, call);
      PlannedCall& planned = plan_.calls.emplace_back();
      planned.name = call.name;
      planned.count = binder_.value_of(call.count);
      planned.sizes = binder_.bind(kernel, call, plan_.assumptions);
      planned.returns_value = kernel.result.bytes > 0;
      if (planned.count < 0)
        throw InputError(fmt::format("{}: count is {}; make it 0 or more", call.place, planned.count));
    }
    if (workload.updates) plan_.updates = static_cast<double>(binder_.value_of(*workload.updates));
    binder_.finish();
    if (!conditions_.lenient) reject_unused_choices(conditions_.data, study_);
    for (int i = 0; i < std::ssize(workload.calls); ++i) add_call(i);
    binder_.finish();
    plan_.sizes = binder_.by_user_name();
    reject_idle();
    return std::move(plan_);
  }

 private:
  void add_call(int number) {
    const Call& call = study_.workload().calls[number];
    const auto& [unit, compiled] = study_.calls()[number];
    const Kernel& kernel = compiled->kernel;
    PlannedCall& planned = plan_.calls[number];
    if (plan_.programs.empty() || !study_.is_workload()) plan_.programs.emplace_back();
    planned.program = static_cast<int>(plan_.programs.size()) - 1;
    auto& [program, names] = plan_.programs.back();

    for (const Array& array : kernel.arrays) {
      const std::string name = name_in_program(array, kernel, call);
      planned.arrays.push_back(static_cast<int>(std::ranges::find(names, name) - names.begin()));
      add_once(names, name);
    }
    program.arrays = static_cast<int>(names.size());
    std::vector<int> accounts;
    for (const auto& loop : kernel.loops)
      accounts.push_back(loop.inner_loops.empty() ? program.accounts++ : -1);

    const DataOptions data = merged(merged(conditions_.data, call.data), study_.workload().data);
    BoundKernel bound(kernel, std::move(planned.sizes), data);
    auto statements = lower(
        bound, {compiled->matches, accounts, planned.arrays, names, planned.count, call.serial}, binder_);
    planned.first_statement = program.body.size();
    planned.statements = statements.size();
    std::ranges::move(statements, std::back_inserter(program.body));

    for (const int index : compiled->listed) add_loop(number, bound, index, accounts[index]);
    planned.sizes = std::move(bound.sizes);
    for (const auto* notes : {&kernel.assumptions, &unit->compiler->assumptions()}) {
      for (const auto& note : *notes) add_once(plan_.assumptions, note);
    }
    if (auto note = threading_note(kernel, unit->compiler->uses_openmp()); !note.empty() && !call.serial)
      add_once(plan_.assumptions, std::move(note));
  }

  void add_loop(int number, const BoundKernel& bound, int index, int account) {
    const auto& [unit, compiled] = study_.calls()[number];
    const BoundLoop& counts = bound.loops[index];
    const LoopMatch& match = compiled->matches[index];
    const auto repeats = static_cast<double>(plan_.calls[number].count);
    PlannedLoop& loop = plan_.loops.emplace_back(PlannedLoop{number,
                                                             index,
                                                             bound.kernel.name,
                                                             bound.kernel.loops[index].position,
                                                             counts.unsupported,
                                                             account,
                                                             {counts.iterations}});
    for (const int level : bound.outwards_from(index)) {
      loop.nest_lines.insert(loop.nest_lines.begin(), bound.kernel.loops[level].position.line);
      for (const auto& note : bound.loops[level].assumptions) add_once(loop.assumptions, note);
    }
    if (repeats > 1) loop.nest_lines.insert(loop.nest_lines.begin(), 0);
    if (loop.unsupported.empty() && counts.iterations > 0) loop.unsupported = match.unsupported;
    if (!loop.unsupported.empty()) return;
    try {
      add_core_work(loop, bound, {unit->code, compiled->matches, scheduler_, timetable_, machine_.line});
    } catch (const Unsupported& reason) {
      loop.unsupported = reason.what();
      return;
    }
    if (counts.iterations == 0) loop.notes.emplace_back("it never runs with these sizes");
    if (!study_.workload().calls[number].serial)
      add_team_work(loop.work, bound, index, unit->compiler->uses_openmp());
    loop.work.iterations *= repeats;
    loop.work.forks *= repeats;
    loop.work.barriers *= repeats;
  }

  void reject_idle() const {
    const auto idle = [](const PlannedLoop& loop) {
      return loop.unsupported.empty() && loop.work.iterations.value == 0;
    };
    if (!std::ranges::all_of(plan_.loops, idle)) return;
    std::vector<std::string> sizes;
    for (const auto& [name, value] : plan_.sizes) sizes.push_back(fmt::format("{} = {}", name, value));
    throw InputError(fmt::format("{}: every loop makes zero trips{}{}; give sizes with which one runs",
                                 study_.request().input.string(), sizes.empty() ? "" : " with ",
                                 joined(sizes, ", ")));
  }

  const Study& study_;
  const Machine& machine_;
  const Conditions& conditions_;
  Scheduler& scheduler_;
  Timetable& timetable_;
  SizeBinder binder_;
  Plan plan_;
};

}  // namespace

Plan plan_calls(const Study& study, const Machine& machine, const Conditions& conditions, Scheduler& scheduler) {
  return Planner(study, machine, conditions, scheduler).run();
}

}  // namespace cyclecast
