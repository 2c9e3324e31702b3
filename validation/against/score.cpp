#include "validation/against/score.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/machine/catalogue.hpp"
#include "engine/predict/study.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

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
    if (!loop.modelled()) throw Unsupported(loop.unsupported);
  }
  throw Unsupported("the run time is unknown; give the sizes");
}

void read_off(const Prediction& prediction, ScoredRun& scored) {
  const RecordedRun& run = scored.run;
  const bool in_seconds = run.unit == RecordedRun::Unit::seconds;
  if (in_seconds && run.kernel.empty()) {
    if (!prediction.seconds) refuse_incomplete(prediction);
    scored.predicted = prediction.seconds->value;
    return;
  }
  const KernelPrediction& kernel = timed_kernel(prediction, run.kernel);
  if (!kernel.complete) refuse_incomplete(prediction);
  scored.bottleneck = kernel.bottleneck;
  scored.predicted = in_seconds ? kernel.seconds.value : kernel.cycles.value;
  if (run.iterations_per_unit) {
    *scored.predicted *= *run.iterations_per_unit / prediction.loops[kernel.main_loop].work.per_cl.value;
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
    auto study = studies_.find(key);
    if (study == studies_.end())
      study = studies_.emplace(key, Study::for_scenario(request, machine.target, run.conditions)).first;
    return study->second.predict(machine, run.conditions, Detail::times);
  }

 private:
  const Machine& machine_named(const std::string& name) {
    if (name.empty()) throw InputError("the row names no machine; fill in the column 'machine', or give -m");
    if (!machines_.contains(name)) machines_.emplace(name, load_machine(name, options_.overrides));
    return machines_.at(name);
  }

  const ScoreOptions& options_;
  std::map<std::string, Machine> machines_;
  std::map<std::vector<std::string>, Study> studies_;
};

ErrorSpread spread_of(std::vector<double> errors) {
  for (double& error : errors) error = std::abs(error);
  std::ranges::sort(errors);
  const auto percentile = [&](double share) {
    const double rank = share * static_cast<double>(errors.size() - 1);
    const auto below = static_cast<std::size_t>(rank);
    return std::lerp(errors[below], errors[std::min(below + 1, errors.size() - 1)], rank - std::floor(rank));
  };
  return {percentile(0.5), percentile(0.9)};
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

Score score_runs(const std::vector<RecordedRun>& runs, const ScoreOptions& options) {
  RunPredictor predictor(options);
  Score score;
  for (const RecordedRun& run : runs) {
    ScoredRun& scored = score.runs.emplace_back(ScoredRun{run});
    if (run.machine.empty()) scored.run.machine = options.machine;
    try {
      read_off(predictor.predict(run), scored);
      scored.error = *scored.predicted / run.measured - 1;
    } catch (const InputError& error) {
      scored.reason = error.what();
    } catch (const Unsupported& error) {
      scored.reason = error.what();
    }
    if (options.progress) options.progress(score.runs.size(), runs.size());
  }
  score.groups = summarise(score.runs);
  return score;
}

}  // namespace cyclecast
