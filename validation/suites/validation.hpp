// The shipped kernels, predicted against measured: the result, ready to be formatted.
#pragma once

#include <iosfwd>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/predict/uncertainty.hpp"
#include "engine/support/phrase.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

template <class Value>
struct Compared {
  Value predicted{}, measured{};

  [[nodiscard]] double error() const { return predicted / measured - 1; }
};

// One input at one size on one team. Its kernels are measured together.
struct RunKey {
  std::string suite;    // A folder of kernels/.
  std::string variant;  // "blocked", "Niger"; may be empty.
  std::string level;    // Where the data lies: "L2", "L3", "MEM".
  int cores = 1;

  auto operator<=>(const RunKey&) const = default;
};

// Unique within a suite: "K2 update velocity, blocked".
[[nodiscard]] inline std::string kernel_label(const std::string& kernel, const RunKey& run) {
  return run.variant.empty() || run.variant == kernel ? kernel : kernel + ", " + run.variant;
}

struct KernelResult {
  RunKey run;
  std::map<std::string, double> sizes;
  std::string kernel;
  Phrase failure;     // Why a figure is missing; a missing one is zero.
  std::string bound;  // "core", "cache", "memory" or "synchronisation".
  Compared<CyclesPerCl> cycles;
  Compared<Seconds> seconds;
  double spread = 0;       // Between the samples' quartiles, as a share of their median.
  FlopsPerByte intensity;  // Cache-aware: per byte that the core loads and stores.
  std::optional<FlopsPerByte> published_intensity;
  Ends<CyclesPerCl> range;  // Of the prediction.

  [[nodiscard]] bool scored() const { return failure.empty(); }
  [[nodiscard]] std::string label() const { return kernel_label(kernel, run); }
};

// Against one core.
struct SpeedUpResult {
  RunKey run;
  std::string kernel;
  Compared<double> speed_up;
};

// A whole pass through a solver's workload.
struct TimeStepResult {
  RunKey run;
  Compared<double> updates_per_second;
};

// How many times faster one design is than another.
struct RedesignResult {
  std::string question;  // "blocked against plain"
  std::string level;
  int cores = 1;
  Compared<double> gain;
};

// Of absolute errors, as shares.
struct ErrorSummary {
  std::string group;  // A suite, "one core", "all", or "speed-ups".
  int rows = 0;
  double mean = 0, median = 0, percentile_90 = 0, worst = 0;
  std::optional<double> in_range;  // The share of the measurements that lie in their range.
};

struct MeasuringConditions {
  std::string cpu;
  Hertz clock;
  double reference_drift = 0;  // Of a fixed stream from memory; the median over all runs.
  int repeats = 1;             // Each measured figure is the median of this many validations.
  double crowded = 0;          // The share of samples in which another hardware thread used the core.
};

struct Validation {
  std::string machine;
  MeasuringConditions conditions;
  std::vector<KernelResult> kernels;
  std::vector<SpeedUpResult> speed_ups;
  std::vector<TimeStepResult> time_steps;
  std::vector<RedesignResult> redesigns;
  std::vector<ErrorSummary> summaries;
  std::vector<std::string> warnings;

  [[nodiscard]] bool complete() const;
  [[nodiscard]] double worst_error() const;  // Of the kernels.
};

void write_validation_text(std::ostream& out, const Validation& validation, const Vocabulary& words);
void write_validation_json(std::ostream& out, const Validation& validation, const Vocabulary& words);

}  // namespace cyclecast
