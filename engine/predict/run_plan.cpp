#include "engine/predict/run_plan.hpp"

#include <algorithm>
#include <cmath>

#include "engine/core/calls.hpp"
#include "engine/frontend/binary/math_symbols.hpp"
#include "engine/predict/estimates.hpp"
#include "engine/predict/extras.hpp"
#include "engine/predict/run_diagnostics.hpp"
#include "engine/predict/turns.hpp"
#include "engine/predict/unused_choices.hpp"

#include "engine/program/whole_run.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

constexpr double largest_fitted_count = 0x1p53;
// These bound the time that goes to minor calls, such as a parser's.
constexpr double share_for_full_effort = 0.05, least_effort = 1e-3;
// The assumptions about calls with less of the work would bury those that matter.
constexpr double least_mentioned_share = 1e-3;

GivenSizes labels_for(const Program& program, const Conditions& conditions) {
  const WholeRun& run = *program.run;
  std::vector<std::string> names;
  for (const auto& label : run.labels) names.push_back(label.first);
  for (const auto& size : conditions.sizes) {
    const std::string& typed = size.first;
    const auto is_meant = [&](const std::string& name) { return names_label(run, typed, name); };
    if (conditions.lenient || typed == "*" || std::ranges::any_of(names, is_meant)) continue;
    throw InputError(Phrase::of("<param {0}>: {1} has no label of that name; ", typed, program.input) +
                     (names.empty() ? Phrase::of("give one to '<command record>'") : suggest(typed, names)));
  }
  GivenSizes given = conditions.sizes;
  if (run.labels.contains(ranks_label)) given.try_emplace(ranks_label, conditions.team.ranks);
  GivenSizes labels = labels_under(run, given);
  if (const auto name = miscompiled_label(run, labels)) {
    throw InputError(
        Phrase::of("{0}: its macros were compiled for {1} = {2}; give the value with <param {1}=N>",
                   program.input, *name, run.compiled_for.at(*name)));
  }
  return labels;
}

void add_roughest_fit(Diagnostics& diagnostics, const WholeRun& run, const std::vector<double>& shares) {
  std::vector<RoughFit> fits;
  for (const Phase& phase : run.phases) std::ranges::copy(phase.rough_figures, std::back_inserter(fits));

  for (std::size_t call = 0; call < shares.size(); ++call) {
    if (shares[call] >= least_mentioned_share)
      std::ranges::copy(run.calls[call].rough_figures, std::back_inserter(fits));
  }
  if (fits.empty()) return;
  const RoughFit& worst = *std::ranges::max_element(fits, {}, &RoughFit::miss);
  diagnostics.push_back(worst.miss > 0 ? says::rough_fits({}, worst.figure, 100 * worst.miss)
                                       : says::unchecked_fits({}));
}

Diagnostics assumed_of_run(const Program& program, const GivenSizes& labels,
                           const std::vector<double>& shares, const Team& team) {
  const WholeRun& run = *program.run;
  Diagnostics diagnostics = run.diagnostics;
  for (const auto& [name, seen] : run.recorded_at) {
    if (seen.contains(labels.at(name))) continue;
    diagnostics.push_back(seen.size() == 1
                              ? says::label_never_varied({}, name, *seen.begin())
                              : says::label_extrapolated({}, name, *seen.begin(), *seen.rbegin()));
  }
  if (labels != run.labels) add_roughest_fit(diagnostics, run, shares);
  if (team.ranks != run.ranks && !labels.contains(ranks_label))
    diagnostics.push_back(says::ranks_are_copies({}, team.ranks, run.ranks));
  if (team.threads() > 1 && std::ranges::all_of(program.calls, &Call::serial) &&
      std::ranges::none_of(run.calls, &ObservedCall::in_team))
    diagnostics.push_back(says::built_without_threads({}));
  return diagnostics;
}

// A fit that misses a recorded run by some share misses more with each doubling beyond the last of them.
double error_of_fits(const WholeRun& run, const ObservedCall& call, const GivenSizes& labels) {
  constexpr double of_unchecked_fit = 0.05, most = 0.7;  // Judgements.
  if (labels == run.labels) return 0;
  double doublings = 0, miss = 0;
  for (const auto& [name, seen] : run.recorded_at) {
    const double beyond = std::max(labels.at(name) / *seen.rbegin(), *seen.begin() / labels.at(name));
    if (beyond > 1) doublings = std::max(doublings, std::log2(beyond));
  }
  for (const auto* fits : {&call.rough_figures, &run.phases[call.phase].rough_figures}) {
    for (const RoughFit& fit : *fits) miss = std::max(miss, fit.miss > 0 ? fit.miss : of_unchecked_fit);
  }
  return std::min(most, miss * (1 + doublings));
}

// A call's recorded figures at one value of the labels.
class CallFigures {
 public:
  CallFigures(const ObservedCall& observed, const Call& call, const GivenSizes& labels)
      : observed_(observed), call_(call), labels_(labels) {}

  // A fit may fall below zero where a size is smaller than any that was recorded.
  [[nodiscard]] double amount(const Formula& formula) const { return std::max(0.0, checked(formula)); }

  [[nodiscard]] DataOptions data() const {
    DataOptions data{.branch = choices(observed_.branch, 1),
                     .mispredict = choices(observed_.mispredict, 1),
                     .trips = choices(observed_.trips, largest_fitted_count),
                     .locality = choices(observed_.locality, 1)};
    data.mispredict.try_emplace("", 0);  // A branch that was not seen to miss.
    // An array whose order was not seen is taken to be like the call's others.
    double order = 0;
    for (const auto& each : data.locality) order += each.second / static_cast<double>(data.locality.size());
    if (!data.locality.empty()) data.locality.try_emplace("", order);
    for (const auto& [array, span] : observed_.span)
      data.span[array] = std::to_string(std::max(1LL, std::llround(amount(span))));
    return data;
  }

  // By the pass's arrays.
  [[nodiscard]] std::map<int, std::int64_t> turns(const Kernel& kernel, const CallPlan& plan) const {
    std::map<int, std::int64_t> turns;
    for (std::size_t array = 0; array < kernel.arrays.size(); ++array) {
      if (const auto seen = observed_.turns.find(kernel.arrays[array].name); seen != observed_.turns.end())
        turns[plan.arrays[array]] = std::llround(amount(seen->second));
    }
    return turns;
  }

  // Those that the recording lacks get a stand-in, and are added to `missing`.
  [[nodiscard]] SizeValues sizes(const Kernel& kernel, std::set<std::string>& missing) const {
    SizeValues values;
    for (const Size& size : kernel.sizes) {
      if (size.name.starts_with('~')) continue;
      if (const auto seen = observed_.sizes.find(size.name); seen != observed_.sizes.end()) {
        values[size.name] =
            size.real ? comparable(seen->second.at(labels_)) : std::llround(checked(seen->second));
      } else if (size.usual) {
        values[size.name] = *size.usual;
      } else if (!size.implied && !size.only_in_clauses) {
        values[size.name] = 1;
        missing.insert(size.name);
      }
    }
    return values;
  }

 private:
  [[nodiscard]] double checked(const Formula& formula) const {
    const double value = formula.at(labels_);
    if (std::abs(value) < 0x1p63) return value;
    throw InputError(
        fmt::format("{}: a figure of {} would be {}; choose another size", call_.place, call_.name, value));
  }

  [[nodiscard]] Choices choices(const Formulas& formulas, double most) const {
    Choices values;
    for (const auto& [key, formula] : formulas) values[key] = std::min(most, amount(formula));
    return values;
  }

  const ObservedCall& observed_;
  const Call& call_;
  const GivenSizes& labels_;
};

// What a function calls beyond its unit has a row of its own, as it has itself when it recurses, and so has
// allocation. So the caller pays only for the call.
std::map<std::string, Cycles> prices_of_callees(const Function& function, const PortModel& model) {
  const auto& emitted = std::get<NestedLoops>(function.body).emitted;
  if (!emitted) return {};
  const auto& at_hand = emitted->skeleton.functions;
  std::map<std::string, Cycles> prices;
  for (const control::Function& caller : at_hand) {
    for (const control::CallSite& site : caller.calls) {
      const bool followed = site.callee != caller.symbol &&
                            std::ranges::count(at_hand, site.callee, &control::Function::symbol) > 0;
      using enum control::Service;
      const bool is_for_memory =
          site.service == allocate || site.service == allocate_into || site.service == release;
      if (is_for_memory) prices[site.callee] = bare_call(model);
      if (!followed && site.service == opaque && !is_costly_math(site.callee) &&
          !listed_price(site.callee, {}, model, 0))
        prices[site.callee] = bare_call(model);
    }
  }
  return prices;
}

void share_among_team(CallPlan& plan, double calls) {
  if (calls >= 2 && !plan.statements.empty()) std::get<Loop>(plan.statements.front()).parallel = true;
  for (PlannedLoop& loop : plan.loops) {
    loop.core->work.parallel = true;
    loop.core->work.parallel_trips = calls;
    loop.core->device.reset();  // Its calls are the threads.
  }
}

class RunPlanner {
 public:
  RunPlanner(const std::shared_ptr<const Program>& program, const Machine& machine,
             const Conditions& conditions, Scheduler& scheduler)
      : program_(*program),
        run_(*program->run),
        machine_(machine),
        conditions_(conditions),
        labels_(labels_for(program_, conditions)),
        shares_(shares_of_work(run_, labels_)),
        scheduler_(scheduler),
        plan_{.program = program,
              .diagnostics = assumed_of_run(program_, labels_, shares_, conditions.team)} {}

  Plan plan() && {
    for (const auto& [name, value] : labels_) plan_.sizes[name] = std::llround(value);
    for (int number = 0; number < std::ssize(run_.calls); ++number) {
      if (number == 0 || run_.calls[number].phase != run_.calls[number - 1].phase)
        plan_.passes.emplace_back();
      add_call(number);
    }
    plan_.extras = extras_of(program_, labels_, machine_);
    add_once(plan_.diagnostics, assumed_of(plan_.extras, run_, machine_));
    return std::move(plan_);
  }

 private:
  void add_call(int number) {
    const ObservedCall& observed = run_.calls[number];
    const Call& call = program_.calls[number];
    const Function& function = program_.callee(number);
    const CallFigures figures(observed, call, labels_);
    const double repeats = figures.amount(run_.phases[observed.phase].repeats);
    const double mean_count = std::min(largest_fitted_count, figures.amount(observed.count));
    // A mean such as 0.1 calls in each time step is one call, whose weight makes up for it.
    const std::int64_t count = mean_count > 0 ? std::max(1LL, std::llround(mean_count)) : 0;
    const double weight = count > 0 ? repeats * mean_count / static_cast<double>(count) : 0;
    plan_.passes.back().cold = repeats < 2;

    std::set<std::string> missing;
    const SizeValues sizes = figures.sizes(*function.kernel(), missing);
    DataOptions data = merged(conditions_.data, figures.data());
    data.prices.merge(prices_of_callees(function, machine_.core));
    const Conditions unsized;
    SizeBinder binder(program_, unsized);
    const CallSetting setting{number,
                              call,
                              function,
                              count,
                              sizes,
                              data,
                              plan_.passes.back(),
                              machine_.line,
                              conditions_.team.threads(),
                              binder,
                              scheduler_,
                              scheduler_.timetable(machine_.core),
                              std::clamp(shares_[number] / share_for_full_effort, least_effort, 1.0),
                              machine_.accelerator ? &*machine_.accelerator : nullptr,
                              true};
    CallPlan planned =
        plan_or_estimate(setting, missing, {figures.amount(observed.operations), !observed.trips.empty()});
    if (shares_[number] < least_mentioned_share)
      std::erase_if(planned.diagnostics,
                    [](const Diagnostic& each) { return each.kind->role != Role::unknown; });
    if (observed.in_team) share_among_team(planned, mean_count);
    if (count > 1 && !planned.statements.empty())
      take_turns(planned, count, figures.turns(*function.kernel(), planned));
    for (PlannedLoop& loop : planned.loops) loop.core = done_times(std::move(*loop.core), weight);
    append_call(plan_, std::move(planned), count);
    plan_.calls.back().weight = weight;
    plan_.calls.back().error_of_fits = error_of_fits(run_, observed, labels_);
  }

  const Program& program_;
  const WholeRun& run_;
  const Machine& machine_;
  const Conditions& conditions_;
  GivenSizes labels_;
  std::vector<double> shares_;
  Scheduler& scheduler_;
  Plan plan_;
};

}  // namespace

Plan plan_run(const std::shared_ptr<const Program>& program, const Machine& machine,
              const Conditions& conditions, Scheduler& scheduler) {
  if (!conditions.lenient) reject_unused_choices(conditions.data, *program);
  return RunPlanner(program, machine, conditions, scheduler).plan();
}

}  // namespace cyclecast
