#include "validation/suites/scoring.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "validation/timing/sampling.hpp"

namespace cyclecast {
namespace {

// The time of a whole run, or of one cell update in it.
struct RunTime {
  RunKey key;
  Compared<Seconds> seconds;
  bool per_update = false;
};

FlopsPerByte cache_aware_intensity(const KernelPrediction& kernel, const Prediction& prediction) {
  Flops flops;
  Bytes bytes;
  for (const int loop : kernel.loops) {
    const LoopWork& work = prediction.loops[loop].result->core.work;
    flops += work.flops * work.iterations;
    bytes += (work.core_loads + work.core_stores) * work.iterations;
  }
  return bytes.value > 0 ? flops / bytes : FlopsPerByte{};
}

Phrase why_unmodelled(const KernelPrediction& kernel, const Prediction& prediction) {
  for (const int loop : kernel.loops) {
    if (!prediction.loops[loop].modelled())
      return "not modelled: " + prediction.loops[loop].result.unknown().sentence();
  }
  return kernel.timing->seconds.value > 0 ? "" : "no work at this size";
}

KernelResult score_kernel(const MeasuredRun& run, const MeasuredKernel& measured,
                          const Prediction& prediction, const Ranges* ranges) {
  KernelResult result{.run = run.key,
                      .sizes = run.sizes,
                      .kernel = measured.name,
                      .failure = measured.failure,
                      .cycles = {.measured = measured.cycles},
                      .seconds = {.measured = measured.seconds},
                      .spread = measured.spread,
                      .published_intensity = published_intensity(measured.name)};
  const auto kernel = std::ranges::find(prediction.kernels, measured.name, &KernelPrediction::name);
  const Phrase unmodelled = kernel == prediction.kernels.end() ? "the suite has no such kernel"
                                                               : why_unmodelled(*kernel, prediction);
  if (!unmodelled.empty()) {
    result.failure = unmodelled;
    return result;
  }
  result.bound = name_of(kernel->timing->bound);
  result.cycles.predicted = kernel->timing->cycles;
  result.seconds.predicted = kernel->timing->seconds;
  result.intensity = cache_aware_intensity(*kernel, prediction);
  if (ranges == nullptr) return result;
  const Range& range = ranges->kernels[kernel - prediction.kernels.begin()];
  result.range = {result.cycles.predicted * (range.low / result.seconds.predicted),
                  result.cycles.predicted * (range.high / result.seconds.predicted)};
  return result;
}

std::optional<RunTime> time_of(std::span<const KernelResult> kernels, const Prediction& prediction) {
  const Total& total = prediction.total;
  if (!total.seconds || kernels.size() != prediction.kernels.size() ||
      !std::ranges::all_of(kernels, &KernelResult::scored)) {
    return {};
  }
  const double updates = total.updates_per_second ? *total.updates_per_second * total.seconds->value : 1;
  RunTime time{.key = kernels.front().run, .per_update = total.updates_per_second.has_value()};
  for (const KernelResult& kernel : kernels) {
    time.seconds.predicted += kernel.seconds.predicted / updates;
    time.seconds.measured += kernel.seconds.measured / updates;
  }
  return time;
}

Compared<double> gain_over(const Compared<Seconds>& baseline, const Compared<Seconds>& design) {
  return {baseline.predicted / design.predicted, baseline.measured / design.measured};
}

std::vector<SpeedUpResult> speed_ups_of(const std::vector<KernelResult>& kernels) {
  std::vector<SpeedUpResult> speed_ups;
  for (const KernelResult& team : kernels) {
    if (team.run.cores == 1 || !team.scored()) continue;
    RunKey one_core = team.run;
    one_core.cores = 1;
    const auto alone = std::ranges::find_if(kernels, [&](const KernelResult& other) {
      return other.run == one_core && other.kernel == team.kernel && other.scored();
    });
    if (alone != kernels.end())
      speed_ups.push_back({team.run, team.kernel, gain_over(alone->seconds, team.seconds)});
  }
  return speed_ups;
}

std::vector<RedesignResult> redesigns_of(const std::vector<RunTime>& times) {
  std::vector<RedesignResult> results;
  for (const Redesign& redesign : redesign_questions()) {
    for (const RunTime& design : times) {
      const RunKey& key = design.key;
      if (key.suite != redesign.design_suite || key.variant != redesign.design) continue;
      const auto baseline = std::ranges::find(
          times, RunKey{redesign.baseline_suite, redesign.baseline, key.level, key.cores}, &RunTime::key);
      if (baseline == times.end()) continue;
      results.push_back(
          {redesign.question, key.level, key.cores, gain_over(baseline->seconds, design.seconds)});
    }
  }
  return results;
}

void add_summary(Validation& validation, std::string group, std::vector<double> errors) {
  if (errors.empty()) return;
  for (double& error : errors) error = std::abs(error);
  const int rows = static_cast<int>(errors.size());
  validation.summaries.push_back({std::move(group), rows,
                                  std::accumulate(errors.begin(), errors.end(), 0.0) / rows,
                                  quantile(errors, 0.5), quantile(errors, 0.9), std::ranges::max(errors)});
}

void summarise_validation(Validation& validation) {
  const auto add_kernels = [&](std::string group, const auto& belongs) {
    std::vector<double> errors;
    double inside = 0;
    for (const KernelResult& kernel : validation.kernels) {
      if (!kernel.scored() || !belongs(kernel.run)) continue;
      errors.push_back(kernel.cycles.error());
      inside += kernel.range.holds(kernel.cycles.measured) ? 1 : 0;
    }
    add_summary(validation, std::move(group), errors);
    if (!errors.empty()) validation.summaries.back().in_range = inside / static_cast<double>(errors.size());
  };
  for (const std::string& suite : chosen_suites({})) {
    add_kernels(suite, [&](const RunKey& run) { return run.suite == suite; });
  }
  add_kernels("one core", [](const RunKey& run) { return run.cores == 1; });
  add_kernels("all", [](const RunKey&) { return true; });
  std::vector<double> errors;
  for (const SpeedUpResult& result : validation.speed_ups) errors.push_back(result.speed_up.error());
  add_summary(validation, "speed-ups", std::move(errors));
}

}  // namespace

bool Validation::complete() const { return std::ranges::all_of(kernels, &KernelResult::scored); }

double Validation::worst_error() const {
  const auto all = std::ranges::find(summaries, "all", &ErrorSummary::group);
  return all == summaries.end() ? 0 : all->worst;
}

Validation score_validation(const Record& record, std::span<const Prediction> predictions,
                            const std::string& machine, std::span<const Ranges> ranges) {
  Validation validation{.machine = machine, .conditions = record.conditions, .warnings = record.warnings};
  if (constexpr double mostly = 0.5; record.conditions.crowded > mostly) {
    validation.warnings.emplace_back(
        "another hardware thread used the core most of the time. Long calls and teams seldom fit in its "
        "pauses, so those that the core bounds are measured too slow");
  }
  std::vector<RunTime> times;
  for (std::size_t i = 0; i < record.runs.size(); ++i) {
    const MeasuredRun& run = record.runs[i];
    for (const MeasuredKernel& kernel : run.kernels) {
      validation.kernels.push_back(
          score_kernel(run, kernel, predictions[i], ranges.empty() ? nullptr : &ranges[i]));
    }
    const auto time = time_of(std::span(validation.kernels).last(run.kernels.size()), predictions[i]);
    if (!time) continue;
    times.push_back(*time);
    if (time->per_update) {
      validation.time_steps.push_back(
          {run.key, {1 / time->seconds.predicted.value, 1 / time->seconds.measured.value}});
    }
  }
  validation.speed_ups = speed_ups_of(validation.kernels);
  validation.redesigns = redesigns_of(times);
  summarise_validation(validation);
  return validation;
}

}  // namespace cyclecast
