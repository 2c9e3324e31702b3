// Predicts recorded runs. It loads each machine, and compiles and plans each input, once.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "engine/predict/ranges.hpp"
#include "validation/against/runs.hpp"

namespace cyclecast {

struct ScoreOptions {
  std::string machine;                        // For rows that name none.
  std::vector<std::string> overrides, flags;  // For every row.
};

// In the run's unit.
struct RunFigure {
  double value = 0;
  Ends<double> range;
  std::string bottleneck;
  bool is_fitted = false;  // The device's file says that this row gave one of its figures.
};

// Its methods throw Failure for a run that cannot be predicted.
class PlannedRecord {
 public:
  PlannedRecord(RecordedRun run, Machine machine, Planner planner);
  PlannedRecord(const PlannedRecord&) = delete;  // The traffic refers to the other members.

  [[nodiscard]] RunFigure figure() const;
  // On a machine that differs in neither its core nor its cache line.
  [[nodiscard]] double value_on(const Machine& other) const;

  const RecordedRun run;
  const Machine machine;

 private:
  [[nodiscard]] RunFigure device_figure(const PlanTraffic& traffic) const;

  Planner planner_;
  Plan plan_;
  PlanTraffic traffic_;
};

class RunPredictor {
 public:
  explicit RunPredictor(ScoreOptions options) : options_(std::move(options)) {}

  // Throws Failure.
  [[nodiscard]] std::unique_ptr<const PlannedRecord> plan(const RecordedRun& run);

 private:
  const Machine& machine_named(const std::string& name, const std::string& device);

  ScoreOptions options_;
  std::map<std::pair<std::string, std::string>, Machine> machines_;  // By name and device.
  std::map<std::vector<std::string>, Planner> planners_;
};

}  // namespace cyclecast
