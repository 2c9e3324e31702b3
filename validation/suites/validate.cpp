#include "validation/suites/validate.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/support/error.hpp"
#include "validation/measurement/measurement.hpp"
#include "validation/suites/scoring.hpp"
#include "validation/timing/host.hpp"

namespace cyclecast {
namespace {

// Each case is compiled once, for all its runs.
class CaseTrials {
 public:
  template <class Run>
  CaseTrials(const std::vector<Run>& runs, const Machine& machine, const Progress& progress) {
    for (const PlannedRun& run : runs) {
      if (progress) progress(static_cast<double>(trials_.size()) / runs.size(), "compiling " + run.key.suite);
      const Case* one = case_of(run.key);
      if (!builds_.contains(one)) builds_.emplace(one, build_program(one->request(), machine.target));
      const Team team{.cores = run.key.cores, .first_touch = one->first_touch};
      trials_.push_back({&builds_.at(one), &machine, {.sizes = run.sizes, .team = team}});
    }
  }

  [[nodiscard]] const std::vector<Trial>& trials() const { return trials_; }

 private:
  std::map<const Case*, Build> builds_;
  std::vector<Trial> trials_;
};

RunLimits limits_for(const Machine& machine, const ValidationOptions& options) {
  constexpr double memory_share = 0.25;  // Measuring keeps a second copy of what the kernels write.
  const int usable = std::min(machine.topology.cores(), static_cast<int>(host().cores.size()));
  if (options.cores && (*options.cores < 1 || *options.cores > usable)) {
    throw InputError(
        Phrase::of("<cores {0}>: give 1 to {1}, the physical cores that both {2} and this host have",
                   *options.cores, usable, machine.name));
  }
  return {options.cores.value_or(std::min(usable, machine.topology.cores_per_socket)),
          memory_share * available_memory(), options.quick};
}

// Each visit sets the data up anew, which a short budget does not repay.
MeasuringOptions measuring_for(const ValidationOptions& options) {
  constexpr Seconds shortest_visit{0.2};
  MeasuringOptions measuring{.budget = options.budget};
  measuring.visits = std::clamp(static_cast<int>(options.budget / shortest_visit), 1, measuring.visits);
  measuring.spare_visits = 3 * measuring.visits;
  return measuring;
}

Record record_of(const std::vector<PlannedRun>& runs, const std::vector<Measurement>& measurements) {
  Record record{.conditions = {.cpu = host().model}};
  std::vector<double> clocks, drifts, crowded;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Measurement& measurement = measurements[i];
    record.runs.push_back({runs[i]});
    for (const KernelMeasurement& kernel : measurement.kernels) {
      Phrase failure;
      if (kernel.cycles_per_cl.low <= 0 || kernel.seconds.low <= 0)
        failure = kernel.failure.empty() ? "not measured" : "not measured: " + kernel.failure;
      record.runs.back().kernels.push_back({.name = kernel.name,
                                            .failure = failure,
                                            .cycles = {kernel.cycles_per_cl.low},
                                            .seconds = {kernel.seconds.low},
                                            .spread = kernel.seconds.spread()});
    }
    if (measurement.clock.value <= 0) continue;
    clocks.push_back(measurement.clock.value);
    drifts.push_back(measurement.reference_drift);
    crowded.push_back(measurement.crowded);
  }
  if (clocks.empty()) return record;
  record.conditions.clock = {quantile(clocks, 0.5)};
  record.conditions.reference_drift = quantile(drifts, 0.5);
  record.conditions.crowded = quantile(crowded, 0.5);
  return record;
}

}  // namespace

Validation validate_host(const Machine& machine, const ValidationOptions& options, const Progress& progress) {
  constexpr double compiling = 0.1;
  const std::vector<PlannedRun> runs = plan_runs(options.suites, machine, limits_for(machine, options));
  if (runs.empty())
    throw InputError(machine.name + " has no cache beyond L1 for these suites; choose others");
  const CaseTrials cases(runs, machine, part_of(progress, 0, compiling));
  std::vector<Measurement> measurements =
      measure(cases.trials(), measuring_for(options), part_of(progress, compiling, 1));
  Record record = record_of(runs, measurements);
  if (machine.target.cpu != host_target().cpu) {
    record.warnings.push_back(fmt::format("{} describes a {} CPU, but the kernels ran on a {}", machine.name,
                                          machine.target.cpu, host_target().cpu));
  }
  std::vector<Prediction> predictions;
  std::vector<Ranges> ranges;
  for (Measurement& measurement : measurements) {
    predictions.push_back(std::move(measurement.explanation.prediction));
    ranges.push_back(std::move(measurement.explanation.ranges));
  }
  return score_validation(record, predictions, machine.name, ranges);
}

Validation validate_record(const Machine& machine, Record record, const ValidationOptions& options,
                           const Progress& progress) {
  std::erase_if(record.runs, [&](const MeasuredRun& run) {
    return std::ranges::count(options.suites, run.key.suite) == 0 ||
           run.key.cores > options.cores.value_or(run.key.cores);
  });
  if (record.runs.empty()) {
    throw InputError("--replay: no run of these suites and cores was saved; leave them out to score all");
  }
  const int cores =
      std::ranges::max(record.runs, {}, [](const auto& run) { return run.key.cores; }).key.cores;
  if (cores > machine.topology.cores()) {
    throw InputError(Phrase::of("--replay: runs on {0} cores were saved, but {1} has {2}; add <cores {2}>",
                                cores, machine.name, machine.topology.cores()));
  }
  const CaseTrials cases(record.runs, machine, progress);
  std::vector<Prediction> predictions;
  std::vector<Ranges> ranges;
  std::map<const Build*, Planner> planners;
  for (const auto& [build, same_machine, conditions] : cases.trials()) {
    const Planner& planner = planners.try_emplace(build, build->program, build->target).first->second;
    const Plan plan = planner.plan(machine, conditions);
    const PlanTraffic traffic(plan, machine, conditions);
    predictions.push_back(evaluate(traffic));
    ranges.push_back(ranges_of(predictions.back(), traffic, &planner));
  }
  return score_validation(record, predictions, machine.name, ranges);
}

}  // namespace cyclecast
