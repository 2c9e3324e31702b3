// The traffic of a plan's loops for any team, from one analysis of each program.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/cache/traffic.hpp"
#include "engine/machine/machine.hpp"
#include "engine/predict/conditions.hpp"
#include "engine/predict/plan.hpp"

namespace cyclecast {

// Refers to its arguments, which must outlive it.
class PlanTraffic {
 public:
  PlanTraffic(const Plan& plan, const Machine& machine, const Conditions& conditions);

  // All of these are by loop of the plan.
  [[nodiscard]] const std::vector<Traffic>& as_asked() const { return as_asked_; }
  // One core's, with nothing left in the caches from an earlier nest or pass.
  [[nodiscard]] std::vector<Traffic> isolated() const;
  // Never simulated, since a report asks for hundreds.
  [[nodiscard]] std::vector<Traffic> on(const Hierarchy& hierarchy) const;
  [[nodiscard]] std::vector<std::vector<LayerCondition>> layer_conditions() const;

  // Why the cache model gave up on this loop's program, or empty.
  [[nodiscard]] const std::string& failure(const PlannedLoop& loop) const;

 private:
  struct Analysis {
    std::optional<ReuseProfile> profile;
    std::vector<Traffic> as_asked;
    std::string failure;
  };

  [[nodiscard]] Analysis analyse(const Nests& program) const;
  [[nodiscard]] std::vector<Traffic> by_loop(const std::vector<std::vector<Traffic>>& by_program) const;
  [[nodiscard]] Start start() const { return conditions_.cold ? Start::cold : Start::warm; }
  [[nodiscard]] bool simulates() const { return conditions_.cache_model == CacheModel::simulate; }

  const Plan& plan_;
  const Machine& machine_;
  const Conditions& conditions_;
  std::vector<Analysis> analyses_;  // By program.
  std::vector<Traffic> as_asked_;
};

}  // namespace cyclecast
