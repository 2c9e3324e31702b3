#include "engine/explore/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <span>

#include "engine/predict/size_binder.hpp"
#include "engine/predict/study.hpp"
#include "engine/support/error.hpp"
#include "engine/support/parallel.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr std::size_t most_cases = 1000;
constexpr double telling_ratio = 1.02;  // Closer times are a tie.

bool lacks_sizes(const Prediction& prediction) {
  return !std::ranges::all_of(prediction.loops, &LoopPrediction::sized);
}

Seconds compared_time(const LoopPrediction& loop, const Prediction& prediction) {
  return lacks_sizes(prediction) && loop.runs() ? loop.seconds / loop.work.iterations.value : loop.seconds;
}

ComparedRun run_of(const Prediction& prediction) {
  ComparedRun run{.cores = prediction.cores, .updates_per_second = prediction.updates_per_second};
  if (!prediction.complete()) return run;
  Seconds total;
  std::map<std::string, Seconds> by_bottleneck, by_bound;
  for (const LoopPrediction& loop : prediction.loops) {
    const Seconds time = compared_time(loop, prediction);
    total += time;
    by_bottleneck[loop.bottleneck] += time;
    by_bound[loop.bound] += time;
  }
  run.seconds = total;
  if (total.value <= 0) return run;
  const auto time_of = [](const auto& entry) { return entry.second; };
  run.bottleneck = std::ranges::max_element(by_bottleneck, {}, time_of)->first;
  run.bound = std::ranges::max_element(by_bound, {}, time_of)->first;
  return run;
}

std::vector<std::string> size_names_of(const Study& study, const Prediction& prediction) {
  std::vector<std::string> names;
  for (const auto& [name, value] : prediction.sizes) add_once(names, name);
  for (const auto& [name, value] : study.workload().values) add_once(names, name);
  for (const CompiledCall& call : study.calls()) {
    for (const Input& input : call.compiled->kernel.inputs) {
      if (input.type.kind != ValueType::Kind::pointer) add_once(names, input.name);
    }
  }
  return names;
}

// A variant that cannot be built for one machine's target leaves its error in `failure`.
ComparedCase case_of(const Variant& variant, const Machine& machine, Conditions conditions, int team_cores) {
  ComparedCase result{.variant = variant.name, .machine = machine.name, .team = {.cores = team_cores}};
  conditions.team.cores = 1;
  std::optional<Study> study;
  try {
    study = Study::for_scenario(variant.request, machine.target, conditions);
  } catch (const InputError& error) {
    result.failure = error.what();
    return result;
  }
  Prediction prediction = study->predict(machine, conditions);
  result.size_names = size_names_of(*study, prediction);
  result.one_core = run_of(prediction);
  result.per_iteration = lacks_sizes(prediction);
  const auto unmodelled = std::ranges::find_if_not(prediction.loops, &LoopPrediction::modelled);
  if (unmodelled != prediction.loops.end()) {
    result.failure = loop_label(*unmodelled) + ": " + unmodelled->unsupported;
  }
  result.exhibit = exhibit_of(std::move(prediction), *study, machine, conditions.team);
  conditions.team.cores = team_cores;
  result.team = run_of(study->predict(machine, conditions, Detail::times));
  return result;
}

std::optional<double> ratio(const ComparedRun& before, const ComparedRun& after) {
  if (!before.seconds || !after.seconds || before.seconds->value <= 0 || after.seconds->value <= 0) return {};
  return *before.seconds / *after.seconds;
}

void add_speed_ups(Comparison& comparison) {
  for (std::size_t i = 0; i < comparison.cases.size(); ++i) {
    ComparedCase& own = comparison.cases[i];
    const ComparedCase &first = comparison.cases.front(),
                       &here = comparison.cases[i - i % comparison.variants];
    own.scaling = ratio(own.one_core, own.team);
    for (const auto run : {&ComparedCase::one_core, &ComparedCase::team}) {
      if (own.per_iteration == first.per_iteration) (own.*run).speed_up = ratio(first.*run, own.*run);
      if (own.per_iteration == here.per_iteration) (own.*run).speed_up_here = ratio(here.*run, own.*run);
    }
  }
}

// "b.c is 1.4 times as fast as a.c"; empty unless all the cases can be ranked.
std::string ranking(std::span<const ComparedCase> cases, ComparedRun ComparedCase::* run,
                    std::string ComparedCase::* name) {
  std::vector<const ComparedCase*> order;
  for (const ComparedCase& one : cases) {
    if (!ratio(one.*run, one.*run) || one.per_iteration != cases.front().per_iteration) return {};
    order.push_back(&one);
  }
  std::ranges::sort(order, {}, [&](const ComparedCase* one) { return std::pair(*(one->*run).seconds, one); });
  const ComparedCase &best = *order[0], &next = *order[1];
  const double lead = *ratio(next.*run, best.*run);
  if (lead < telling_ratio)
    return fmt::format("{} and {} tie{}", best.*name, next.*name, order.size() > 2 ? " for first place" : "");
  return fmt::format("{} is {:.3g} times as fast as {}{}", best.*name, lead,
                     order.size() > 2 ? "the runner-up, " : "", next.*name);
}

void add_verdict(Comparison& comparison) {
  const auto add = [&](std::span<const ComparedCase> cases, const std::string& subject,
                       std::string ComparedCase::* name, const std::string& team) {
    const std::string alone = ranking(cases, &ComparedCase::one_core, name),
                      together = ranking(cases, &ComparedCase::team, name);
    if (alone.empty() || together.empty()) return;
    comparison.verdict.push_back(fmt::format("{} one core, {}. On {}, {}.", subject, alone, team, together));
  };
  const std::span<const ComparedCase> cases = comparison.cases;
  if (comparison.variants == 1 && comparison.machines > 1) {
    const bool same_teams =
        std::ranges::all_of(cases, [&](const auto& one) { return one.team.cores == cases[0].team.cores; });
    add(cases, "On", &ComparedCase::machine,
        same_teams ? fmt::format("{} cores", cases[0].team.cores) : "all cores");
  }
  for (std::size_t i = 0; comparison.variants > 1 && i < cases.size(); i += comparison.variants) {
    add(cases.subspan(i, comparison.variants), cases[i].machine + ": on", &ComparedCase::variant,
        fmt::format("{} cores", cases[i].team.cores));
  }
}

// Workloads that count their updates are judged by those, since their other sizes include padding.
void warn_of_unequal_work(Comparison& comparison) {
  const bool count_updates = std::ranges::all_of(comparison.cases, [](const ComparedCase& one) {
    return !one.one_core.seconds || one.one_core.updates_per_second;
  });
  std::map<std::string, std::set<std::int64_t>> amounts;
  for (const ComparedCase& one : comparison.cases) {
    const ComparedRun& run = one.one_core;
    if (!run.seconds) continue;
    if (count_updates) {
      amounts["the number of updates"].insert(std::llround(*run.updates_per_second * run.seconds->value));
      continue;
    }
    for (const auto& [name, value] : one.exhibit->prediction.sizes) amounts["the size " + name].insert(value);
  }
  for (const auto& [name, values] : amounts) {
    if (values.size() > 1)
      comparison.verdict.push_back(fmt::format("Mind that {} differs between the variants.", name));
  }
}

// A file's total is seldom what a user means if it holds several versions of one loop or function.
void warn_of_summed_parts(Comparison& comparison) {
  for (const ComparedCase& one : comparison.cases) {
    if (!one.exhibit || one.exhibit->prediction.is_workload) continue;
    const Prediction& prediction = one.exhibit->prediction;
    if (prediction.kernels.size() < 2) continue;
    const bool is_assembly = prediction.loops.front().source_loop < 0;
    add_once(
        comparison.verdict,
        fmt::format(
            fmt::runtime(
                is_assembly ? "Mind that {} adds up {} loops, remainders too; mark one with LLVM-MCA-BEGIN "
                              "and LLVM-MCA-END."
                            : "Mind that {} adds up one call each of {} functions; FILE:FUNCTION picks one."),
            one.variant, prediction.kernels.size()));
  }
}

void add_assumptions(Comparison& comparison) {
  std::map<std::string, std::set<std::string>> owners;
  std::vector<std::string> all;
  for (const ComparedCase& one : comparison.cases) {
    if (!one.exhibit) continue;

    if (one.per_iteration)
      add_once(comparison.assumptions, one.variant + " has no sizes, so its times are per iteration");
    for (const std::string& text : all_assumptions(one.exhibit->prediction)) {
      add_once(all, text);
      owners[text].insert(one.variant);
    }
  }

  for (const std::string& text : all) {
    const auto& names = owners[text];
    comparison.assumptions.push_back(names.size() == comparison.variants
                                         ? text
                                         : joined({names.begin(), names.end()}, ", ") + ": " + text);
  }
}

void check_sizes_used(const Comparison& comparison, const Conditions& conditions) {
  std::vector<std::string> known;
  for (const ComparedCase& one : comparison.cases) {
    for (const std::string& name : one.size_names) add_once(known, name);
  }
  for (const auto& given : conditions.sizes) {
    const std::string& typed = given.first;
    if (typed == "*" || std::ranges::any_of(known, [&](const auto& name) { return means(typed, name); }))
      continue;
    throw InputError(
        fmt::format("-p {}: no variant has a size of that name; {}", typed, suggest(typed, known)));
  }
}

}  // namespace

bool Comparison::complete() const {
  return std::ranges::all_of(cases, [](const ComparedCase& one) { return one.failure.empty(); });
}

Comparison compare(const std::vector<Variant>& variants, const std::vector<Machine>& machines,
                   Conditions conditions, std::optional<int> team_cores) {
  Comparison comparison{variants.size(), machines.size()};
  if (variants.size() * machines.size() > most_cases) {
    throw InputError(fmt::format("{} variants on {} machines are past the limit of {} cases; compare fewer",
                                 variants.size(), machines.size(), most_cases));
  }
  conditions.lenient = variants.size() > 1;
  comparison.cases.resize(variants.size() * machines.size());
  for_each_in_parallel(comparison.cases.size(), [&](std::size_t i) {
    const Machine& machine = machines[i / variants.size()];
    comparison.cases[i] = case_of(variants[i % variants.size()], machine, conditions,
                                  team_cores.value_or(machine.topology.cores()));
  });
  for (std::size_t variant = 0; variant < variants.size(); ++variant) {
    bool built = false;
    for (std::size_t i = variant; i < comparison.cases.size(); i += variants.size()) {
      built = built || comparison.cases[i].exhibit;
    }
    if (!built) throw InputError(comparison.cases[variant].failure);
  }
  if (conditions.lenient) check_sizes_used(comparison, conditions);
  add_speed_ups(comparison);
  add_verdict(comparison);
  warn_of_unequal_work(comparison);
  warn_of_summed_parts(comparison);
  add_assumptions(comparison);
  return comparison;
}

}  // namespace cyclecast
