#include "engine/advice/subject.hpp"

#include <algorithm>
#include <set>

#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

// A change that does less for a workload is not worth the reading, whatever it does for one kernel.
constexpr double least_workload_gain = 1.015;

ByTeam<Conditions> scenarios_for(const Machine& machine, const Conditions& conditions) {
  ByTeam<Conditions> conditions{conditions, conditions};
  conditions.one_core.team.cores = 1;
  if (conditions.team.cores == 1) conditions.team.team.cores = machine.topology.cores();
  return conditions;
}

double speed_up(Seconds before, Seconds saved) {
  return before.value > 0 && saved < before ? before / (before - saved) : 1;
}

}  // namespace

Baseline::Baseline(const Study& compiled, const Machine& target, const Conditions& asked)
    : study(compiled),
      machine(target),
      conditions(scenarios_for(machine, asked)),
      plan(study.plan(machine, asked)),
      predictions{study.predict(machine, conditions.one_core),
                  evaluate(plan, machine, conditions.team, Detail::times)},
      seconds{seconds_of(predictions.one_core), seconds_of(predictions.team)} {}

const Plan* Baseline::rebuilt(const std::vector<std::string>& flags) const {
  const auto [entry, is_new] = rebuilt_.try_emplace(flags);
  if (is_new) {
    Request request = study.request();
    request.build.flags.insert(request.build.flags.end(), flags.begin(), flags.end());
    try {
      Plan other = Study(request, machine.target).plan(machine, conditions.one_core);
      if (std::ranges::equal(other.loops, plan.loops, {}, &PlannedLoop::position, &PlannedLoop::position)) {
        entry->second = std::move(other);
      }
    } catch (const InputError&) {
      return nullptr;  // This compiler lacks the flag, so it is no advice.
    }
  }
  return entry->second ? &*entry->second : nullptr;
}

Seconds seconds_of(const Prediction& prediction) {
  Seconds sum;
  for (const LoopPrediction& loop : prediction.loops) sum += loop.seconds;
  return sum;
}

AdviceSubject::AdviceSubject(const Baseline& whole, int program) : baseline(whole) {
  plan.programs = {whole.plan.programs[program]};
  plan.calls = whole.plan.calls;
  for (PlannedCall& call : plan.calls) call.program = 0;
  for (int i = 0; i < std::ssize(whole.plan.loops); ++i) {
    const PlannedLoop& loop = whole.plan.loops[i];
    if (whole.plan.calls[loop.call].program != program) continue;
    if (plan.loops.empty()) first_loop = i;
    const int index = i - first_loop;
    plan.loops.push_back(loop);
    if (!predicted(index).runs()) continue;
    running.push_back(index);
    const auto same = std::ranges::find_if(spots, [&](const Spot& spot) {
      const PlannedLoop& other = plan.loops[spot.front()];
      return other.function == loop.function && other.position == loop.position &&
             other.source_loop == loop.source_loop;
    });
    (same == spots.end() ? spots.emplace_back() : *same).push_back(index);
  }
}

ChangeTrial AdviceSubject::trial(const Plan& changed, std::span<const int> loops) const {
  std::set<std::string_view> kernels;
  for (const int loop : loops) kernels.insert(kernel_name(loop));
  ChangeTrial result;
  const auto compare = [&](const Prediction& before, const Prediction& after, Seconds total, double& gain,
                           double& kernel_gain) {
    Seconds saved, concerned;
    for (const int loop : running) {
      if (!after.loops[loop].modelled()) return;
      const Seconds time = before.loops[first_loop + loop].seconds;
      saved += time - after.loops[loop].seconds;
      if (kernels.contains(kernel_name(loop))) concerned += time;
    }
    gain = speed_up(total, saved);
    kernel_gain = speed_up(concerned, saved);
  };
  result.predictions = {evaluate(changed, baseline.machine, baseline.conditions.one_core, Detail::times),
                        evaluate(changed, baseline.machine, baseline.conditions.team, Detail::times)};
  compare(baseline.predictions.one_core, result.predictions.one_core, baseline.seconds.one_core,
          result.gain.one_core, result.kernel_gain.one_core);
  compare(baseline.predictions.team, result.predictions.team, baseline.seconds.team, result.gain.team,
          result.kernel_gain.team);
  result.worthwhile = larger(result.kernel_gain) >= worthwhile_gain &&
                      (larger(result.gain) >= least_workload_gain || !baseline.study.is_workload());
  return result;
}

const CompiledCall* AdviceSubject::source_of(int loop) const {
  return plan.loops[loop].source_loop < 0 ? nullptr : &baseline.study.calls()[plan.loops[loop].call];
}

int AdviceSubject::loop_of(int account) const {
  return std::ranges::find(plan.loops, account, &PlannedLoop::account) - plan.loops.begin();
}

Proposal AdviceSubject::proposal(ChangeKind kind, int loop, std::optional<int> depth) const {
  const PlannedLoop& planned = plan.loops[loop];
  Proposal result{.kind = kind, .kernel = kernel_name(loop), .position = planned.position};
  if (depth && *depth + 1 < std::ssize(planned.nest_lines)) {
    result.position = {planned.position.file, planned.nest_lines[*depth]};
  }
  return result;
}

}  // namespace cyclecast
