#include "validation/against/score.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

#include "engine/support/error.hpp"
#include "engine/support/text.hpp"
#include "validation/timing/sampling.hpp"

namespace cyclecast {
namespace {

using RunFilter = std::function<bool(const RecordedRun&)>;

std::optional<ScoredGroup> group_of(const std::vector<ScoredRun>& runs, const std::string& name,
                                    ScoredGroup::Cores cores, const RunFilter& belongs) {
  std::vector<double> errors, peer_errors;
  double inside = 0;
  for (const auto& [run, predicted, error, bottleneck, reason, range] : runs) {
    if (!predicted || !belongs(run) || !is_on(run, cores)) continue;
    inside += range.holds(run.measured) ? 1 : 0;
    errors.push_back(error);
    if (run.peer) peer_errors.push_back(*run.peer / run.measured - 1);
  }
  if (errors.empty()) return {};
  ScoredGroup group{name, cores, static_cast<int>(errors.size()), spread_of(errors)};
  if (peer_errors.size() == errors.size()) group.peer_errors = spread_of(peer_errors);
  group.in_range = inside / group.rows;
  return group;
}

}  // namespace

ErrorSpread spread_of(std::vector<double> errors) {
  for (double& error : errors) error = std::abs(error);
  return {quantile(errors, 0.5), quantile(errors, 0.9)};
}

bool is_on(const RecordedRun& run, ScoredGroup::Cores cores) {
  return cores == ScoredGroup::Cores::any ||
         (cores == ScoredGroup::Cores::one) == (run.conditions.team.cores == 1);
}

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
  const auto is_fitted = [](const RecordedRun& run) { return run.is_fitted; };
  if (std::ranges::any_of(runs, is_fitted, &ScoredRun::run))
    add("all but the fitted", {Cores::any}, std::not_fn(is_fitted));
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
    if (!run.device.empty()) scored.run.machine = std::filesystem::path(run.device).stem();
    try {
      const RunFigure figure = predictor.plan(run)->figure();
      scored.predicted = figure.value;
      scored.range = figure.range;
      scored.run.is_fitted = figure.is_fitted;
      scored.bottleneck = figure.bottleneck;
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
