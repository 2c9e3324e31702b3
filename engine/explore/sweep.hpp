// One input, predicted at every combination of the values of some axes.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/explore/exhibit.hpp"
#include "engine/explore/sweep_axis.hpp"

namespace cyclecast {

// Rows, one per point and loop, that a sweep may hold.
constexpr std::size_t most_sweep_rows = 1'000'000;

// What is predicted at one point. Refers to its space.
struct SweepCase {
  const Build* build = nullptr;
  const Planner* planner = nullptr;
  std::shared_ptr<const Machine> machine;
  Conditions conditions;
};

// Its methods may run on several threads at once. All throw InputError.
class SweepSpace {
 public:
  // Compiles the input, once for each target that the axes lead to.
  SweepSpace(const Request& request, Machine machine, Conditions conditions, std::vector<SweepAxis> axes);

  [[nodiscard]] const std::vector<SweepAxis>& axes() const { return axes_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  // By axis. The first axis moves fastest.
  [[nodiscard]] std::vector<double> values_of(std::size_t point) const;
  [[nodiscard]] SweepCase at(const std::vector<double>& values) const;
  [[nodiscard]] std::string text(const std::vector<double>& values) const;  // "n=100 cores=2"
  // Macros hold them, so there is no point between the axes' own.
  [[nodiscard]] bool has_fixed_sizes() const;

 private:
  [[nodiscard]] std::shared_ptr<const Machine> machine_at(const std::vector<double>& values) const;
  [[nodiscard]] Conditions conditions_at(const std::vector<double>& values) const;

  // The number of builds if none serves.
  [[nodiscard]] std::size_t build_for(const Target& target, const GivenSizes& sizes) const;

  std::shared_ptr<const Machine> machine_;
  Conditions conditions_;
  std::vector<SweepAxis> axes_;
  std::size_t size_ = 1;
  std::vector<Build> builds_;      // One for each target, and value of a recording's macros.
  std::vector<Planner> planners_;  // By build.
};

struct SweptLoop {
  std::optional<Diagnostic> unknown;  // If there is one, the figures are zero.
  CyclesPerCl cycles;
  Seconds seconds;
  FlopsPerSecond flop_rate;
  std::string bottleneck;
  std::vector<BytesPerIteration> traffic;  // By link, in plus out.
  Ends<Seconds> range;
};

struct SweptKernel {
  bool complete = true;
  CyclesPerCl cycles;
  Seconds seconds;
  KernelRates rates;
  BoundBy bound = BoundBy::core;
  Ends<Seconds> range;
  // A sweep leaves these to whoever runs the kernel.
  std::optional<Measured> measured_cycles, measured_seconds, measured_flops;
};

struct SweptDevice {
  Seconds seconds;
  Ends<Seconds> range;
  double speed_up = 0;  // Over the host's best team.
  std::string bottleneck;
  bool fits = true;
};

struct SweepPoint {
  std::vector<double> values;  // By axis.
  std::optional<Seconds> seconds;
  std::vector<SweptLoop> loops;  // Both by the first prediction's.
  std::vector<SweptKernel> kernels;
  Ends<Seconds> range;
  std::optional<SweptDevice> device;
};

// A value of the axis at which a reuse starts or stops to fit a cache.
struct CacheBreak {
  double value = 0;
  std::string cache;
  bool whole_data = false;  // It is the reuse between calls, not a layer condition.
};

struct Sweep {
  std::vector<SweepAxis> axes;
  Exhibit first;  // At the first point: it names the input, the machine, the loops and the kernels.
  std::vector<SweepPoint> points;
  std::vector<CacheBreak> breaks;  // By growing value; filled from find_breaks().
  std::vector<Phrase> failures;    // Why figures are missing.
  std::vector<Phrase> assumptions, warnings;

  [[nodiscard]] bool has_measurements() const;
};

// Uses all cores.
[[nodiscard]] Sweep run_sweep(const SweepSpace& space);

// Found by bisection, however few the points are. Empty unless there is just one axis, of numbers.
[[nodiscard]] std::vector<CacheBreak> find_breaks(const SweepSpace& space);

}  // namespace cyclecast
