#include "validation/against/score.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/machine/catalogue.hpp"
#include "engine/predict/planner.hpp"
#include "engine/predict/prediction.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"
#include "validation/timing/sampling.hpp"

namespace cyclecast {
namespace {

const KernelPrediction& timed_kernel(const Prediction& prediction, const std::string& name) {
  std::vector<std::string> names;
  for (const KernelPrediction& kernel : prediction.kernels) {
    if (prediction.kernels.size() == 1 || lower_case(kernel.name) == lower_case(name)) return kernel;
    names.push_back(kernel.name);
  }
  throw InputError("name the kernel in the column 'function'; " + suggest(name, names));
}

[[noreturn]] void refuse_incomplete(const Prediction& prediction) {
  for (const LoopPrediction& loop : prediction.loops) {
    if (!loop.modelled()) throw Unsupported(loop.result.unknown());
  }
  throw InputError("the run time is unknown; give the sizes");
}

void read_off(const Prediction& prediction, ScoredRun& scored) {
  const RecordedRun& run = scored.run;
  const bool in_seconds = run.unit == RecordedRun::Unit::seconds;
  if (in_seconds && run.kernel.empty()) {
    if (!prediction.total.seconds) refuse_incomplete(prediction);
    scored.predicted = prediction.total.seconds->value;
    return;
  }
  const KernelPrediction& kernel = timed_kernel(prediction, run.kernel);
  if (!kernel.timing) refuse_incomplete(prediction);
  scored.bottleneck = kernel.timing->bottleneck.name;
  scored.predicted = in_seconds ? kernel.timing->seconds.value : kernel.timing->cycles.value;
  if (run.iterations_per_unit) {
    *scored.predicted *=
        *run.iterations_per_unit / prediction.loops[kernel.main_loop].result->core.work.per_cl.value;
  }
}

// Loads each machine, and compiles each input, once.
class RunPredictor {
 public:
  explicit RunPredictor(const ScoreOptions& options) : options_(options) {}

  Prediction predict(const RecordedRun& run) {
    Machine machine = machine_named(run.machine.empty() ? options_.machine : run.machine);
    if (run.clock) machine.clock = machine.all_core_clock = *run.clock;
    Request request = run.request;
    request.build.flags.insert(request.build.flags.end(), options_.flags.begin(), options_.flags.end());
    std::vector<std::string> key = request.build.flags;
    key.insert(key.end(), {request.input.string(), request.function, request.build.compiler,
                           machine.target.cpu, std::to_string(machine.target.vector_bits)});
    if (!planners_.contains(key)) {
      const Build build = build_program(request, machine.target, run.conditions.sizes);
      planners_.try_emplace(key, build.program, build.target);
    }
    return evaluate(planners_.at(key).plan(machine, run.conditions), machine, run.conditions);
  }

 private:
  const Machine& machine_named(const std::string& name) {
    if (name.empty())
      throw InputError(
          Phrase::of("the row names no machine; fill in the column 'machine', or give <machine>"));
    if (!machines_.contains(name)) machines_.emplace(name, load_machine(name, options_.overrides));
    return machines_.at(name);
  }

  const ScoreOptions& options_;
  std::map<std::string, Machine> machines_;
  std::map<std::vector<std::string>, Planner> planners_;
};

ErrorSpread spread_of(std::vector<double> errors) {
  for (double& error : errors) error = std::abs(error);
  return {quantile(errors, 0.5), quantile(errors, 0.9)};
}

using RunFilter = std::function<bool(const RecordedRun&)>;

std::optional<ScoredGroup> group_of(const std::vector<ScoredRun>& runs, const std::string& name,
                                    ScoredGroup::Cores cores, const RunFilter& belongs) {
  std::vector<double> errors, peer_errors;
  for (const auto& [run, predicted, error, bottleneck, reason] : runs) {
    const auto team = run.conditions.team.cores == 1 ? ScoredGroup::Cores::one : ScoredGroup::Cores::several;
    if (!predicted || !belongs(run) || (cores != ScoredGroup::Cores::any && cores != team)) continue;
    errors.push_back(error);
    if (run.peer) peer_errors.push_back(*run.peer / run.measured - 1);
  }
  if (errors.empty()) return {};
  ScoredGroup group{name, cores, static_cast<int>(errors.size()), spread_of(errors)};
  if (peer_errors.size() == errors.size()) group.peer_errors = spread_of(peer_errors);
  return group;
}

}  // namespace

bool Score::complete() const {
  return std::ranges::all_of(runs, [](const ScoredRun& run) { return run.predicted.has_value(); });
}

std::vector<ScoredGroup> summarise(const std::vector<ScoredRun>& runs) {
  using Cores = ScoredGroup::Cores;
  std::vector<ScoredGroup> groups;
  const auto add = [&](const std::string& name, std::initializer_list<Cores> teams,
                       const RunFilter& belongs) {
    for (const Cores cores : teams) {
      if (auto group = group_of(runs, name, cores, belongs)) groups.push_back(std::move(*group));
    }
  };
  std::vector<std::string> machines;
  for (const ScoredRun& scored : runs) add_once(machines, scored.run.machine);
  for (const std::string& machine : machines) {
    if (machines.size() == 1) break;
    add(machine, {Cores::one, Cores::several},
        [&](const RecordedRun& run) { return run.machine == machine; });
  }
  const auto has_peer = [](const RecordedRun& run) { return run.peer.has_value(); };
  if (!std::ranges::all_of(runs, has_peer, &ScoredRun::run))
    add("all with a peer", {Cores::one, Cores::several}, has_peer);
  add("all", {Cores::one, Cores::several, Cores::any}, [](const RecordedRun&) { return true; });
  return groups;
}

Score score_runs(const std::vector<RecordedRun>& runs, const ScoreOptions& options,
                 const Progress& progress) {
  RunPredictor predictor(options);
  Score score;
  for (const RecordedRun& run : runs) {
    ScoredRun& scored = score.runs.emplace_back(ScoredRun{run});
    if (run.machine.empty()) scored.run.machine = options.machine;
    try {
      read_off(predictor.predict(run), scored);
      scored.error = *scored.predicted / run.measured - 1;
    } catch (const Failure& error) {
      scored.reason = error.phrase;
    }
    if (progress) progress(static_cast<double>(score.runs.size()) / runs.size(), "predicting");
  }
  score.groups = summarise(score.runs);
  return score;
}

}  // namespace cyclecast
