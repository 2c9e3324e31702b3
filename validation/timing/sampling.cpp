#include "validation/timing/sampling.hpp"

#include <algorithm>
#include <cmath>

#include "validation/timing/clock.hpp"

namespace cyclecast {
namespace {

Seconds time_repeats(const Probe& probe, std::uint64_t repeats) {
  const Seconds start = now();
  probe.run(repeats);
  return now() - start;
}

std::uint64_t repeats_for(const Probe& probe, Seconds sample) {
  if (probe.most_repeats == 1) return 1;
  if (probe.prepare) probe.prepare();
  for (std::uint64_t repeats = 1;; repeats *= 4) {
    Seconds time = time_repeats(probe, repeats);
    // A second try, lest a page fault or an interruption pass for a slow probe.
    if (time > sample / 4) time = std::min(time, time_repeats(probe, repeats));
    if (time > sample / 4 || repeats >= probe.most_repeats) {
      const double needed = std::ceil(repeats * (sample / std::max(time, Seconds{1e-9})));
      return std::min(static_cast<std::uint64_t>(needed), probe.most_repeats);
    }
  }
}

TimedSample take_sample(const Probe& probe, std::uint64_t repeats) {
  if (probe.prepare) probe.prepare();
  TimedSample sample = sample_of([&] { probe.run(repeats); });
  sample.time = sample.time / static_cast<double>(repeats);
  return sample;
}

// Where the core is mostly shared, even the first decile is disturbed.
Distribution distribution_with(const std::vector<double>& values, const std::vector<bool>& undisturbed) {
  Distribution all = distribution_of(values);
  std::vector<double> clean;
  for (std::size_t i = 0; i < values.size(); ++i) {
    if (undisturbed[i]) clean.push_back(values[i]);
  }
  if (!clean.empty()) all.low = std::min(all.low, quantile(clean, 0.1));
  return all;
}

double drift_of(const std::vector<double>& series) {
  constexpr std::size_t parts = 4;
  if (series.size() < parts) return 0;
  std::vector<double> medians;
  for (std::size_t part = 0; part < parts; ++part) {
    medians.push_back(quantile(
        {series.begin() + part * series.size() / parts, series.begin() + (part + 1) * series.size() / parts},
        0.5));
  }
  const auto [fastest, slowest] = std::ranges::minmax(medians);
  return fastest > 0 ? slowest / fastest - 1 : 0;
}

}  // namespace

double quantile(std::vector<double> values, double share) {
  std::ranges::sort(values);
  const double position = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(position);
  return std::lerp(values[below], values[std::min(below + 1, values.size() - 1)], position - below);
}

Distribution distribution_of(const std::vector<double>& values) {
  return {quantile(values, 0), quantile(values, 0.1), quantile(values, 0.25), quantile(values, 0.5),
          quantile(values, 0.75)};
}

TimedSample sample_of(const std::function<void()>& work) {
  const Hertz clock_before = core_clock();
  const Seconds issue_before = issue_time();
  const Seconds start = now();
  work();
  const Seconds time = now() - start;
  const Seconds issue_after = issue_time();
  // A disturbed reading is too low, and would make the sample look fast.
  const Hertz clock = std::max(clock_before, core_clock());
  return {time, clock, std::max(issue_before, issue_after) * clock,
          std::min(issue_before, issue_after) * clock};
}

Cycles free_issue_of(const std::vector<std::vector<TimedSample>>& samples) {
  std::vector<double> all;
  for (const auto& series : samples) {
    for (const TimedSample& sample : series) all.push_back(sample.best_issue.value);
  }
  constexpr double nearly_fastest = 0.002;  // The very fastest may be a misreading of the clock.
  return {all.empty() ? 0 : quantile(all, nearly_fastest)};
}

ProbeTiming timing_of(const std::vector<TimedSample>& samples, Cycles free_issue) {
  constexpr double tolerance = 1.1;  // A judgement; a busy sibling thread takes up to half the issue slots.
  std::vector<double> cycles, seconds, clocks;
  for (const TimedSample& sample : samples) clocks.push_back(sample.clock.value);
  const Hertz usual_clock{quantile(clocks, 0.5)};
  std::vector<bool> undisturbed;
  for (const TimedSample& sample : samples) {
    // Disturbance lowers the clock's reading, which makes both the sample and its issue look fast.
    const Hertz at_least_usual = std::max(sample.clock, usual_clock);
    undisturbed.push_back(sample.issue * (at_least_usual / sample.clock) <= free_issue * tolerance);
    const Hertz clock = undisturbed.back() ? sample.clock : at_least_usual;
    cycles.push_back((sample.time * clock).value);
    seconds.push_back(sample.time.value);
  }
  const auto count = static_cast<int>(samples.size());
  return {distribution_with(cycles, undisturbed),
          distribution_with(seconds, undisturbed),
          usual_clock,
          count,
          drift_of(seconds),
          1.0 * std::count(undisturbed.begin(), undisturbed.end(), false) / count,
          Hertz{quantile(clocks, 0.95)}};
}

std::vector<ProbeTiming> sample_round_robin(const std::vector<Probe>& probes, const SamplingPlan& plan,
                                            const Progress& progress) {
  const Seconds start = now();
  std::vector<std::uint64_t> repeats;
  for (const Probe& probe : probes) repeats.push_back(repeats_for(probe, plan.sample));

  std::vector<std::vector<TimedSample>> samples(probes.size());
  double done = 0;
  for (int round = 1; done < 1; ++round) {
    for (std::size_t i = 0; i < probes.size(); ++i) samples[i].push_back(take_sample(probes[i], repeats[i]));
    const double rounds = round, spent = (now() - start) / plan.budget;
    done = std::min({std::max(spent, rounds / plan.most_rounds), rounds / plan.least_rounds, 1.0});
    if (progress) progress(done, "timing");
  }
  std::vector<ProbeTiming> timings;
  const Cycles free_issue = free_issue_of(samples);
  for (const auto& series : samples) timings.push_back(timing_of(series, free_issue));
  return timings;
}

}  // namespace cyclecast
