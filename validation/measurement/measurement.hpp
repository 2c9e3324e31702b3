// Runs the very code that was analysed, and sets the times beside the prediction.
//
// A sample runs the calls of a workload in their order and reads the time between them, so each call finds
// the caches as the calls before it left them. Each function of a source file runs by itself. Arrays are put
// back to their first values every few samples.
#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "engine/frontend/build.hpp"
#include "engine/predict/explanation.hpp"
#include "validation/measurement/counts.hpp"
#include "validation/timing/buffer.hpp"
#include "validation/timing/sampling.hpp"

namespace cyclecast {

// One input at one set of sizes, on one team of cores.
struct Trial {
  const Build* build = nullptr;  // From a request with `callable` set.
  const Machine* machine = nullptr;
  Conditions conditions;
};

struct MeasuringOptions {
  Seconds budget{2};            // Of sampling, for each trial. Setting up comes on top.
  Seconds time_limit{60};       // For the set-up, and for any one call.
  int visits = 3;               // Each is a new process with new pages, and takes its share of the budget.
  int spare_visits = 6;         // For a kernel that has hardly had its core to itself.
  std::filesystem::path setup;  // Replaces a workload's own; see cyclecast_setup.h.
  Pages pages = Pages::huge;
  bool counters = false;  // Read the hardware counters too, if there are any.
};

// All calls of one name: a row of Prediction::kernels. Of each distribution, `low` is the figure to use.
struct KernelMeasurement {
  std::string name;
  Phrase failure;  // Why it has no times.

  Distribution seconds;  // Like Timing::seconds.
  // Like Timing::cycles; zero without work. By the core's real clock, but by the machine file's for
  // a kernel that waits for memory, whose time does not follow the core's.
  Distribution cycles_per_cl;
  Distribution flops_per_second;  // The analysis's flops; `low` belongs to the low time.
  FlopsPerSecond predicted_flop_rate;
  std::optional<double> error;  // predicted / measured - 1, if it is modelled.
  int samples = 0;
  double spread = 0;  // Between the quartiles or over the run, whichever is more, as a share.
  bool noisy = false;

  Counts analysed;  // Work and traffic as predicted ...
  Counts counted;   // ... and as far as counters saw them.
};

struct Measurement {
  Explanation explanation;
  std::vector<KernelMeasurement> kernels;  // By the prediction's.
  std::optional<Distribution> seconds;     // Of all kernels; empty if one failed or has no size.
  std::optional<double> updates_per_second;
  std::optional<double> error;  // Of `seconds`.

  std::vector<std::string> events;  // The hardware events behind `counted`.

  Hertz clock;  // The median.
  // How much a fixed stream from memory, timed between the samples, varied. Nothing is rescaled by it.
  double reference_drift = 0;
  double crowded = 0;  // The share of samples during which another hardware thread used the core.
  std::vector<Phrase> assumptions, warnings;

  [[nodiscard]] const Prediction& prediction() const { return explanation.prediction; }
  [[nodiscard]] bool complete() const;  // Every kernel was measured.
};

// The trials take turns, a visit each, so that all meet the same quiet and busy spells. A kernel that
// crashes, hangs or does not fit in memory gets a `failure`. Throws InputError for what the user can mend.
[[nodiscard]] std::vector<Measurement> measure(std::span<const Trial> trials, const MeasuringOptions& options,
                                               const Progress& progress = {});

// Throws InputError for a binary.
void require_measurable(const Program& program);

}  // namespace cyclecast
