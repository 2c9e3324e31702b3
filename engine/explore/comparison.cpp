#include "engine/explore/comparison.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <mutex>
#include <numeric>
#include <set>
#include <span>

#include "engine/predict/extras.hpp"
#include "engine/predict/findings.hpp"
#include "engine/program/size_names.hpp"
#include "engine/support/error.hpp"
#include "engine/support/parallel.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

constexpr std::size_t most_cases = 1000;  // Each is a run of the compiler.
constexpr double telling_ratio = 1.02;    // A judgement: closer times are a tie.

ComparedRun run_of(const Prediction& prediction, const Ranges& ranges) {
  ComparedRun run{.cores = prediction.cores, .updates_per_second = prediction.total.updates_per_second};
  if (!prediction.complete()) return run;
  Seconds total = seconds_of(prediction.extras);
  std::map<std::string, Seconds> by_bottleneck;
  std::map<BoundBy, Seconds> by_bound;
  Uncertainty per_iteration;
  for (const LoopPrediction& loop : prediction.loops) {
    if (!loop.runs()) continue;
    const Timing& timing = loop.result->timing;
    const Seconds time =
        prediction.sized ? timing.seconds : timing.seconds / loop.result->core.work.iterations.value;
    total += time;
    if (!prediction.sized)
      per_iteration.include(ranges.loops[&loop - prediction.loops.data()].causes, time / timing.seconds);
    by_bottleneck[timing.bottleneck.name] += time;
    by_bound[timing.bound] += time;
  }
  run.seconds = total;
  run.range = prediction.sized ? ranges.total : Range(per_iteration);
  if (total.value <= 0 || by_bound.empty()) return run;
  const auto time_of = [](const auto& entry) { return entry.second; };
  run.bottleneck = std::ranges::max_element(by_bottleneck, {}, time_of)->first;
  run.bound = std::ranges::max_element(by_bound, {}, time_of)->first;
  return run;
}

// The first unknown, or nothing.
Phrase failure_in(const Prediction& prediction) {
  for (const auto& [diagnostic, loops] : findings_of(prediction)) {
    if (diagnostic.kind->role != Role::unknown) continue;
    return (loops.empty() ? "" : loop_label(prediction.loops[loops.front()].site) + ": ") +
           diagnostic.sentence();
  }
  return {};
}

ComparedCase device_case(const Variant& variant, const Planner& planner, const Machine& machine,
                         Conditions conditions) {
  conditions.team.cores = conditions.team.ranks;
  const Plan plan = planner.plan(machine, conditions);
  const PlanTraffic traffic(plan, machine, conditions);
  const Prediction on_host = evaluate(traffic);
  ComparedCase own{.variant = variant.name,
                   .machine = machine.name,
                   .one_core = {.cores = 0},
                   .team = {.cores = 0},
                   .device = machine.accelerator->name};
  const auto offload = on_host.takes_time() ? offload_of(traffic, nullptr) : std::nullopt;
  if (!offload) {
    own.failure = on_host.complete() ? Phrase::of("a time on a device needs sizes; give them with <param>")
                                     : failure_in(on_host);
  } else if (!offload->time.fits && !machine.accelerator->coherent) {
    own.failure = "the arrays do not fit its memory";
  } else {
    own.team.seconds = offload->time.resident;
    own.team.range = offload->range;
    own.team.bottleneck = offload->time.bottleneck;
    if (plan.updates) own.team.updates_per_second = *plan.updates / offload->time.resident.value;
    own.assumptions = offload->diagnostics;
  }
  return own;
}

// A variant that cannot be built for one machine's target leaves its error in `failure`.
ComparedCase case_of(const Variant& variant, const Machine& machine, Conditions conditions, int team_cores) {
  Build build;
  try {
    build = build_program(variant.request, machine.target, conditions.sizes);
  } catch (const InputError& error) {
    return {.variant = variant.name,
            .machine = machine.name,
            .failure = error.phrase,
            .team = {.cores = team_cores}};
  }
  const Planner planner(build.program, build.target);
  if (!machine.host.empty()) return device_case(variant, planner, machine, conditions);
  conditions.team.cores = conditions.team.ranks;
  Exhibit exhibit = exhibit_of(explain(planner, machine, conditions), build, conditions.team);
  const Prediction& alone = exhibit.explanation.prediction;
  conditions.team.cores = team_cores;
  const Plan plan = planner.plan(machine, conditions);
  const PlanTraffic traffic(plan, machine, conditions);
  const Prediction together = evaluate(traffic);
  return {.variant = variant.name,
          .machine = machine.name,
          .failure = failure_in(alone.complete() ? together : alone),
          .one_core = run_of(alone, exhibit.explanation.ranges),
          .team = run_of(together, ranges_of(together, traffic, &planner)),
          .per_iteration = !alone.sized,
          .exhibit = std::move(exhibit)};
}

std::optional<double> ratio(const ComparedRun& before, const ComparedRun& after) {
  if (!before.seconds || !after.seconds || before.seconds->value <= 0 || after.seconds->value <= 0) return {};
  return *before.seconds / *after.seconds;
}

std::vector<ComparedCase> with_speed_ups(std::vector<ComparedCase> cases, std::size_t variants) {
  for (std::size_t i = 0; i < cases.size(); ++i) {
    ComparedCase& own = cases[i];
    const ComparedCase &first = cases.front(), &here = cases[i - i % variants];
    own.scaling = ratio(own.one_core, own.team);
    for (const auto run : {&ComparedCase::one_core, &ComparedCase::team}) {
      if (own.per_iteration == first.per_iteration) (own.*run).speed_up = ratio(first.*run, own.*run);
      if ((own.*run).speed_up)
        (own.*run).speed_up_range = (first.*run).range.causes.ratio_to((own.*run).range.causes);
      if (own.per_iteration == here.per_iteration) (own.*run).speed_up_here = ratio(here.*run, own.*run);
    }
  }
  return cases;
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
  const auto [low, high] = (next.*run).range.causes.ratio_to((best.*run).range.causes);
  return fmt::format("{} is {:.3g} times as fast as {}{} (range {:.2f} to {:.2f}{})", best.*name, lead,
                     order.size() > 2 ? "the runner-up, " : "", next.*name, low, high,
                     low <= 1 ? ", so the model cannot tell them apart" : "");
}

std::vector<Phrase> rankings(std::span<const ComparedCase> cases, std::size_t variants) {
  std::vector<Phrase> verdict;
  const auto add = [&](std::span<const ComparedCase> rivals, const std::string& subject,
                       std::string ComparedCase::* name, const std::string& team) {
    const std::string alone = ranking(rivals, &ComparedCase::one_core, name),
                      together = ranking(rivals, &ComparedCase::team, name);
    if (together.empty()) return;
    if (std::ranges::any_of(rivals, [](const ComparedCase& one) { return !one.device.empty(); })) {
      verdict.emplace_back(variants == 1 ? "Of teams and devices, " + together + "."
                                         : rivals.front().machine + ": " + together + ".");
      return;
    }
    if (alone.empty()) return;
    verdict.emplace_back(fmt::format("{} one core, {}. On {}, {}.", subject, alone, team, together));
  };
  if (variants == 1 && cases.size() > 1) {
    const bool same_teams =
        std::ranges::all_of(cases, [&](const auto& one) { return one.team.cores == cases[0].team.cores; });
    add(cases, "On", &ComparedCase::machine,
        same_teams ? fmt::format("{} cores", cases[0].team.cores) : "all cores");
  }
  for (std::size_t i = 0; variants > 1 && i < cases.size(); i += variants) {
    add(cases.subspan(i, variants), cases[i].machine + ": on", &ComparedCase::variant,
        fmt::format("{} cores", cases[i].team.cores));
  }
  return verdict;
}

// Workloads that count their updates are judged by those, since their other sizes include padding.
std::vector<Phrase> unequal_work(std::span<const ComparedCase> cases) {
  const bool count_updates = std::ranges::all_of(cases, [](const ComparedCase& one) {
    return !one.one_core.seconds || one.one_core.updates_per_second;
  });
  std::map<std::string, std::set<std::int64_t>> amounts;
  for (const ComparedCase& one : cases) {
    const ComparedRun& run = one.one_core;
    if (!run.seconds) continue;
    if (count_updates) {
      amounts["the number of updates"].insert(std::llround(*run.updates_per_second * run.seconds->value));
      continue;
    }
    for (const auto& [name, value] : one.exhibit->explanation.prediction.sizes)
      amounts["the size " + name].insert(value);
  }
  std::vector<Phrase> warnings;
  for (const auto& [name, values] : amounts) {
    if (values.size() > 1)
      warnings.emplace_back(fmt::format("Mind that {} differs between the variants.", name));
  }
  return warnings;
}

// A file's total is seldom what a user means if it holds several versions of one loop or function.
std::vector<Phrase> summed_parts(std::span<const ComparedCase> cases) {
  constexpr std::string_view of_loops =
      "Mind that {0} adds up {1} loops, remainders too; mark one with LLVM-MCA-BEGIN and LLVM-MCA-END.";
  constexpr std::string_view of_functions =
      "Mind that {0} adds up one call each of {1} functions; FILE:FUNCTION picks one.";
  std::vector<Phrase> warnings;
  for (const ComparedCase& one : cases) {
    if (!one.exhibit) continue;
    const Prediction& prediction = one.exhibit->explanation.prediction;
    if (prediction.program->order == CallOrder::in_turn || prediction.kernels.size() < 2) continue;
    const bool has_source = prediction.loops.front().site.source_loop.has_value();
    add_once(warnings,
             Phrase::of(has_source ? of_functions : of_loops, one.variant, prediction.kernels.size()));
  }
  return warnings;
}

// Each once, with the variants that it is about unless those are all.
std::vector<Phrase> shared_assumptions(std::span<const ComparedCase> cases, std::size_t variants) {
  std::map<Phrase, std::set<std::string>> owners;
  std::vector<Phrase> all, assumptions;
  for (const ComparedCase& one : cases) {
    for (const Diagnostic& assumption : one.assumptions) add_once(assumptions, assumption.sentence());
    if (!one.exhibit) continue;
    if (one.per_iteration)
      add_once(assumptions, Phrase(one.variant + " has no sizes, so its times are per iteration"));
    for (const Phrase& sentence : sentences_of(one.exhibit->explanation.prediction, Role::assumption)) {
      add_once(all, sentence);
      owners[sentence].insert(one.variant);
    }
  }
  for (const Phrase& sentence : all) {
    const auto& names = owners[sentence];
    assumptions.push_back(
        names.size() == variants ? sentence : joined({names.begin(), names.end()}, ", ") + ": " + sentence);
  }
  return assumptions;
}

// Those that a user may give a value.
std::vector<std::string> size_names_in(const Prediction& prediction) {
  std::vector<std::string> names;
  for (const auto& [name, value] : prediction.sizes) names.push_back(name);
  for (const auto& [name, value] : prediction.program->values) names.push_back(name);
  for (const Function& function : prediction.program->functions) {
    if (function.signature() == nullptr) continue;
    for (const Input& input : function.signature()->inputs) {
      if (input.type.kind != ValueType::Kind::pointer) names.push_back(input.name);
    }
    for (const Size& size : function.signature()->sizes)
      names.insert(names.end(), size.aliases.begin(), size.aliases.end());
  }
  return names;
}

void check_sizes_used(std::span<const ComparedCase> cases, const Conditions& conditions) {
  std::vector<std::string> known;
  for (const ComparedCase& one : cases) {
    if (!one.exhibit) continue;
    for (const std::string& name : size_names_in(one.exhibit->explanation.prediction)) add_once(known, name);
  }
  for (const auto& given : conditions.sizes) {
    const std::string& typed = given.first;
    if (typed == "*" || std::ranges::any_of(known, [&](const auto& name) { return means(typed, name); }))
      continue;
    throw InputError(
        Phrase::of("<param {0}>: no variant has a size of that name; {1}", typed, suggest(typed, known)));
  }
}

}  // namespace

bool Comparison::complete() const {
  return std::ranges::all_of(cases, [](const ComparedCase& one) { return one.failure.empty(); });
}

int whole_machine_for(int ranks, const Machine& machine) {
  return std::max(1, machine.topology.cores() / ranks) * ranks;
}

Comparison compare(const std::vector<Variant>& variants, const std::vector<Machine>& machines,
                   Conditions conditions, std::optional<int> team_cores,
                   const decltype(Request::progress)& progress) {
  if (variants.size() * machines.size() > most_cases) {
    throw InputError(fmt::format("{} variants on {} machines are past the limit of {} cases; compare fewer",
                                 variants.size(), machines.size(), most_cases));
  }
  conditions.lenient = variants.size() > 1;
  std::vector<ComparedCase> cases(variants.size() * machines.size());
  std::vector<double> compiled(cases.size());
  std::mutex reporting;
  for_each_in_parallel(cases.size(), [&](std::size_t i) {
    const Machine& machine = machines[i / variants.size()];
    Variant variant = variants[i % variants.size()];
    // Devices that a CPU's file brought follow the machines that were named.
    const std::size_t named =
        i / variants.size() < variant.builds.size()
            ? i / variants.size()
            : std::ranges::find(machines, machine.host, &Machine::name) - machines.begin();
    if (named < variant.builds.size()) variant.request.build = variant.builds[named];
    variant.request.progress = [&](double done, std::string_view) {
      const std::scoped_lock lock(reporting);
      compiled[i] = done / static_cast<double>(cases.size());
      if (progress)
        progress(std::accumulate(compiled.begin(), compiled.end(), 0.0), "compiling for each machine");
    };
    cases[i] = case_of(variant, machine, conditions,
                       team_cores.value_or(whole_machine_for(conditions.team.ranks, machine)));
  });
  for (std::size_t variant = 0; variant < variants.size(); ++variant) {
    bool built = false;
    for (std::size_t i = variant; i < cases.size(); i += variants.size()) {
      built = built || cases[i].exhibit;
    }
    if (!built) throw InputError(cases[variant].failure);
  }
  if (conditions.lenient) check_sizes_used(cases, conditions);
  std::vector<Phrase> verdict = rankings(cases, variants.size());
  std::ranges::move(unequal_work(cases), std::back_inserter(verdict));
  std::ranges::move(summed_parts(cases), std::back_inserter(verdict));
  std::vector<Phrase> assumptions = shared_assumptions(cases, variants.size());
  return {variants.size(), machines.size(), with_speed_ups(std::move(cases), variants.size()),
          std::move(verdict), std::move(assumptions)};
}

void shorten_names(std::vector<Variant>& variants) {
  std::string folder = variants.front().request.input.string();
  for (const Variant& variant : variants) {
    const std::string path = variant.request.input.string();
    folder.erase(std::ranges::mismatch(folder, path).in1, folder.end());
  }
  const std::size_t length = folder.rfind('/') + 1;
  for (Variant& variant : variants) variant.name.erase(0, length);
  const std::string ending = "/" + variants.front().request.input.filename().string();
  if (!std::ranges::all_of(variants, [&](const Variant& variant) { return variant.name.ends_with(ending); }))
    return;
  for (Variant& variant : variants) variant.name.resize(variant.name.size() - ending.size());
}

}  // namespace cyclecast
