#include "engine/advice/subject.hpp"

#include <tuple>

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

void add_to(ByTeam<Seconds>& sum, const ByTeam<Seconds>& more) {
  sum.one_core += more.one_core;
  sum.team += more.team;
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
      plan(planner.plan(machine, conditions.team)),
      traffic(plan, machine, conditions.team),
      explanation(explain(planner, machine, conditions.one_core)),
      predictions{evaluate(PlanTraffic(traffic, machine, conditions.one_core)), evaluate(traffic)},
      seconds{predictions.one_core.total.modelled, predictions.team.total.modelled} {}

Seconds Baseline::seconds_on(const Machine& other, const Conditions& run) const {
  return evaluate(PlanTraffic(traffic, other, run)).total.modelled;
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
      Plan other =
          Planner(build_program(request, build.target).program, build.target).plan(machine, conditions.team);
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
  const auto own_calls = std::ranges::equal_range(whole.plan.calls, pass, {}, &PlannedCall::pass);
  first_call = static_cast<int>(own_calls.begin() - whole.plan.calls.begin());
  calls = static_cast<int>(own_calls.size());
  for (PlannedCall& call : plan.calls) call.pass = 0;
  for (int i = 0; i < std::ssize(whole.plan.loops); ++i) {
    const LoopSite& own = whole.plan.loops[i].site;
    if (whole.plan.calls[own.call].pass != pass) continue;
    if (plan.loops.empty()) first_loop = i;
    const int loop = i - first_loop;
    plan.loops.push_back(whole.plan.loops[i]);
    by_account_.try_emplace(own.account, loop);
    if (!is_running(loop)) continue;
    running.push_back(loop);
    add_to(by_kernel_[kernel_name(loop)], seconds_of(loop));
  }
  nests_.resize(plan.loops.size());
  for (const Site& each : sites) {
    auto& nest = nests_[loop_of(each.access->account)];
    if (nest.empty() && !each.loops.empty() && std::ranges::none_of(each.loops.back()->body, is_loop))
      nest = each.loops;
  }
  find_spots();
}

// Several loops can stand at one position, as those of a macro do. Their rank there tells them apart.
void AdviceSubject::find_spots() {
  std::map<std::tuple<int, Position, InlineChain>, int> ranks;
  std::map<std::tuple<Position, int, std::string>, std::size_t> numbers;
  for (int loop = 0; loop < std::ssize(plan.loops); ++loop) {
    const LoopSite& own = site(loop);
    const NestedLoops* source = source_of(loop);
    const InlineChain context =
        source == nullptr ? InlineChain() : source->kernel.loops[*own.source_loop].context;
    const int rank = ranks[{own.call, own.position, context}]++;
    if (!is_running(loop)) continue;
    const auto [number, is_new] =
        numbers.try_emplace({own.position, rank, source == nullptr ? own.function : ""}, spots.size());
    (is_new ? spots.emplace_back() : spots[number->second]).push_back(loop);
  }
}

ByTeam<Seconds> AdviceSubject::seconds_of(int loop) const {
  return {predicted(loop).seconds(), baseline.predictions.team.loops[first_loop + loop].seconds()};
}

ByTeam<Seconds> AdviceSubject::kernel_seconds(std::span<const int> loops) const {
  std::set<std::string_view> kernels;
  for (const int loop : loops) kernels.insert(kernel_name(loop));
  ByTeam<Seconds> sum;
  for (const std::string_view kernel : kernels) {
    if (by_kernel_.contains(kernel)) add_to(sum, by_kernel_.at(kernel));
  }
  return sum;
}

bool AdviceSubject::could_matter(std::span<const int> loops) const {
  ByTeam<Seconds> own;
  for (const int loop : std::set(loops.begin(), loops.end())) add_to(own, seconds_of(loop));
  const auto could_gain = [&](const ByTeam<Seconds>& whole, double gain) {
    return (whole.one_core - own.one_core) * gain <= whole.one_core ||
           (whole.team - own.team) * gain <= whole.team;
  };
  return could_gain(kernel_seconds(loops), worthwhile_gain) &&
         (could_gain(baseline.seconds, least_workload_gain) || !baseline.is_workload());
}

ChangeTrial AdviceSubject::judged(ByTeam<Prediction> predictions, std::span<const int> loops) const {
  ChangeTrial result{.predictions = std::move(predictions)};
  const auto saved = [&](const Prediction& before, const Prediction& after) {
    Seconds sum;
    for (const int loop : running) {
      if (!after.loops[loop].modelled()) return Seconds{};
      sum += before.loops[first_loop + loop].seconds() - after.loops[loop].seconds();
    }
    return sum;
  };
  const Seconds on_one = saved(baseline.predictions.one_core, result.predictions.one_core);
  const Seconds on_team = saved(baseline.predictions.team, result.predictions.team);
  const ByTeam<Seconds> concerned = kernel_seconds(loops);
  result.gain = {speed_up(baseline.seconds.one_core, on_one), speed_up(baseline.seconds.team, on_team)};
  result.kernel_gain = {speed_up(concerned.one_core, on_one), speed_up(concerned.team, on_team)};
  result.worthwhile = larger(result.kernel_gain) >= worthwhile_gain &&
                      (larger(result.gain) >= least_workload_gain || !baseline.is_workload());
  return result;
}

ChangeTrial AdviceSubject::trial(const Plan& changed, std::span<const int> loops) const {
  const PlanTraffic alone(changed, baseline.machine, baseline.conditions.one_core);
  return judged({evaluate(alone), evaluate(PlanTraffic(alone, baseline.machine, baseline.conditions.team))},
                loops);
}

bool AdviceSubject::speeds_up(const ChangeTrial& trial, int loop) const {
  const ByTeam<Seconds> before = seconds_of(loop);
  return trial.predictions.one_core.loops[loop].seconds() * worthwhile_gain <= before.one_core ||
         trial.predictions.team.loops[loop].seconds() * worthwhile_gain <= before.team;
}

ChangeTrial AdviceSubject::trial_of_all(const Plan& changed) const {
  ChangeTrial of_all = trial(changed, running);
  std::vector<int> faster = running;
  std::erase_if(faster, [&](int loop) { return !speeds_up(of_all, loop); });
  return judged(std::move(of_all.predictions), faster);
}

const ChangeTrial& AdviceSubject::trial_without_core() const {
  if (!without_core_) {
    Plan changed = plan;
    for (const int loop : running) {
      LoopWork& work = changed.loops[loop].core->work;
      // Not zero, for which a loop in L1 would have no finite gain.
      constexpr double next_to_nothing = 1e-3;
      work.overlapping *= next_to_nothing;
      work.non_overlapping *= next_to_nothing;
    }
    without_core_ = trial_of_all(changed);
  }
  return *without_core_;
}

const ChangeTrial* AdviceSubject::trial_with(const CompilerFlags& flags) const {
  const auto [entry, is_new] = with_flags_.try_emplace(flags);
  if (const Plan* rebuilt = is_new ? baseline.rebuilt(flags) : nullptr) {
    Plan changed = plan;
    for (const int loop : running) {
      if (rebuilt->loops[first_loop + loop].core) changed.loops[loop] = rebuilt->loops[first_loop + loop];
    }
    entry->second = trial_of_all(changed);
  }
  return entry->second ? &*entry->second : nullptr;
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

std::vector<Site> AdviceSubject::sites_inside(int loop, int depth) const {
  const auto& loops = nest(loop);
  return sites_in(loops[depth]->body, {loops.begin(), loops.begin() + depth + 1});
}

int AdviceSubject::source_loop_at(int loop, int depth) const {
  const NestedLoops* source = source_of(loop);
  if (source == nullptr) return -1;
  int level = *site(loop).source_loop;
  for (int inner = std::ssize(site(loop).nest_lines) - 1; inner > depth && level >= 0; --inner)
    level = source->kernel.loops[level].parent;
  return level;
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
