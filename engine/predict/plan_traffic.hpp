// The traffic of a plan's loops for any team, from one analysis of each pass.
#pragma once

#include <optional>
#include <vector>

#include "engine/cache/traffic.hpp"
#include "engine/machine/machine.hpp"
#include "engine/predict/conditions.hpp"
#include "engine/predict/plan.hpp"

namespace cyclecast {

// Refers to its arguments, which must outlive it.
class PlanTraffic {
 public:
  // Throws InputError for a team that the machine cannot have.
  PlanTraffic(const Plan& of_plan, const Machine& on_machine, const Conditions& under);
  // The same plan without a new analysis. Precondition: the machines' cache lines are equally long.
  PlanTraffic(const PlanTraffic& analysed, const Machine& on_machine, const Conditions& under);

  // All of these are by loop of the plan.
  [[nodiscard]] const std::vector<Traffic>& as_asked() const { return as_asked_; }
  // One core's, with nothing left in the caches from an earlier nest or pass.
  [[nodiscard]] std::vector<Traffic> isolated() const;
  // Never simulated, since a report asks for hundreds.
  [[nodiscard]] std::vector<Traffic> on(const Hierarchy& hierarchy) const;
  [[nodiscard]] std::vector<std::vector<LayerCondition>> layer_conditions() const;

  // Why the cache model gave up on this loop's pass.
  [[nodiscard]] const std::optional<Diagnostic>& unknown(const LoopSite& site) const;

  const Plan& plan;
  const Machine& machine;
  const Conditions& conditions;

 private:
  struct Analysis {
    std::optional<ReuseProfile> profile;
    std::vector<Traffic> as_asked;
    std::optional<Diagnostic> unknown;
  };

  [[nodiscard]] Analysis analyse(const Pass& pass, std::optional<ReuseProfile> profile) const;
  // `of_pass` gives a pass's traffic by account.
  template <class OfPass>
  [[nodiscard]] std::vector<Traffic> by_loop(OfPass of_pass) const;
  [[nodiscard]] Start start_of(const Pass& pass) const {
    return conditions.cold || pass.cold ? Start::cold : Start::warm;
  }
  [[nodiscard]] bool simulates() const { return conditions.cache_model == CacheModel::simulate; }

  std::vector<Analysis> analyses_;  // By pass.
  std::vector<Traffic> as_asked_;
};

// The bytes of each cache that one member of the team can fill, with those of the caches that spill into it.
[[nodiscard]] std::vector<Bytes> room_per_core(const Machine& machine, const Team& team);

}  // namespace cyclecast
