#include "engine/advice/subject.hpp"

#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// A judgement: a change that does less for a workload is not worth the reading, whatever it does for one
// kernel.
constexpr double least_workload_gain = 1.015;

Conditions on_cores(Conditions conditions, int cores) {
  conditions.team.cores = cores;
  return conditions;
}

double speed_up(Seconds before, Seconds saved) {
  return before.value > 0 && saved < before ? before / (before - saved) : 1;
}

}  // namespace

Baseline::Baseline(const Build& compiled, const Machine& target, const Conditions& asked)
    : build(compiled),
      machine(target),
      planner(build.program, build.target),
      conditions{on_cores(asked, 1),
                 asked.team.cores == 1 ? on_cores(asked, machine.topology.cores()) : asked},
      plan(planner.plan(machine, asked)),
      explanation(explain(planner, machine, conditions.one_core)),
      predictions{explanation.prediction, evaluate(plan, machine, conditions.team)},
      seconds{predictions.one_core.total.modelled, predictions.team.total.modelled} {}

Seconds Baseline::seconds_on(const Machine& other, const Conditions& run) const {
  return evaluate(plan, other, run).total.modelled;
}

const LoopResult& Baseline::slowest() const {
  return *std::ranges::max_element(predictions.team.loops, {}, &LoopPrediction::seconds)->result;
}

const Plan* Baseline::rebuilt(const CompilerFlags& flags) const {
  const auto [entry, is_new] = rebuilt_.try_emplace(flags);
  if (is_new) {
    Request request = build.request;
    request.build.flags.insert(request.build.flags.end(), flags.begin(), flags.end());
    const auto position = [](const PlannedLoop& loop) { return loop.site.position; };
    try {
      Plan other = Planner(build_program(request, build.target).program, build.target)
                       .plan(machine, conditions.one_core);
      if (std::ranges::equal(other.loops, plan.loops, {}, position, position))
        entry->second = std::move(other);
    } catch (const InputError&) {
      return nullptr;  // This compiler lacks the flag, so it is no advice.
    }
  }
  return entry->second ? &*entry->second : nullptr;
}

const std::vector<Remark>& Baseline::remarks_of(const Compiler& compiler) const {
  if (!remarks_.contains(&compiler)) remarks_[&compiler] = compiler.missed_vectorisations();
  return remarks_[&compiler];
}

AdviceSubject::AdviceSubject(const Baseline& whole, int pass)
    : baseline(whole),
      plan{.program = whole.plan.program,
           .passes = {whole.plan.passes[pass]},
           .calls = whole.plan.calls,
           .sized = whole.plan.sized},
      sites(sites_in(nests().body)) {
  for (PlannedCall& call : plan.calls) call.pass = 0;
  for (int i = 0; i < std::ssize(whole.plan.loops); ++i) {
    const LoopSite& own = whole.plan.loops[i].site;
    if (whole.plan.calls[own.call].pass != pass) continue;
    if (plan.loops.empty()) first_loop = i;
    const int loop = i - first_loop;
    plan.loops.push_back(whole.plan.loops[i]);
    if (!predicted(loop).runs()) continue;
    running.push_back(loop);
    const auto same = std::ranges::find_if(spots, [&](const Spot& spot) {
      const LoopSite& other = site(spot.front());
      return other.function == own.function && other.position == own.position &&
             other.source_loop == own.source_loop;
    });
    (same == spots.end() ? spots.emplace_back() : *same).push_back(loop);
  }
}

ChangeTrial AdviceSubject::trial(const Plan& changed, std::span<const int> loops) const {
  std::set<std::string_view> kernels;
  for (const int loop : loops) kernels.insert(kernel_name(loop));
  ChangeTrial result{.predictions = {evaluate(changed, baseline.machine, baseline.conditions.one_core),
                                     evaluate(changed, baseline.machine, baseline.conditions.team)}};
  const auto compare = [&](const Prediction& before, const Prediction& after, double Gain::* side) {
    Seconds saved, concerned;
    for (const int loop : running) {
      if (!after.loops[loop].modelled()) return;
      const Seconds time = before.loops[first_loop + loop].seconds();
      saved += time - after.loops[loop].seconds();
      if (kernels.contains(kernel_name(loop))) concerned += time;
    }
    result.gain.*side = speed_up(before.total.modelled, saved);
    result.kernel_gain.*side = speed_up(concerned, saved);
  };
  compare(baseline.predictions.one_core, result.predictions.one_core, &Gain::one_core);
  compare(baseline.predictions.team, result.predictions.team, &Gain::team);
  result.worthwhile = larger(result.kernel_gain) >= worthwhile_gain &&
                      (larger(result.gain) >= least_workload_gain || !baseline.is_workload());
  return result;
}

std::vector<Statement>& AdviceSubject::body_in(Plan& copy, std::span<const Loop* const> around) const {
  if (around.empty()) return nests_in(copy).body;
  const auto outer = around.first(around.size() - 1);
  return std::get<Loop>(body_in(copy, outer)[place_of(around.back(), body_of(nests(), outer))]).body;
}

std::string AdviceSubject::array_names(const std::set<int>& arrays) const {
  constexpr std::size_t most = 4;
  std::vector<std::string> names;
  for (const int array : arrays) names.push_back(array_name(array));
  if (names.size() <= most) return joined(names, ", ");
  names.resize(most - 1);
  return fmt::format("{} and {} more arrays", joined(names, ", "), arrays.size() - names.size());
}

int AdviceSubject::slowest_of(std::span<const int> loops) const {
  return std::ranges::max(loops, {}, [&](int loop) { return predicted(loop).seconds(); });
}

const NestedLoops* AdviceSubject::source_of(int loop) const {
  return std::get_if<NestedLoops>(&plan.program->callee(site(loop).call).body);
}

int AdviceSubject::loop_of(int account) const {
  const auto account_of = [](const PlannedLoop& loop) { return loop.site.account; };
  return std::ranges::find(plan.loops, account, account_of) - plan.loops.begin();
}

Position AdviceSubject::position_of(int loop, int depth) const {
  const LoopSite& own = site(loop);
  return depth + 1 < std::ssize(own.nest_lines) ? Position{own.position.file, own.nest_lines[depth]}
                                                : own.position;
}

Proposal AdviceSubject::proposal(int loop, std::string action, std::string reason, int depth) const {
  return {{}, kernel_name(loop), position_of(loop, depth), std::move(action), std::move(reason)};
}

}  // namespace cyclecast
