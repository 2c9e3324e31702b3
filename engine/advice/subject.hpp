// One program of an input, and the evaluation of changed copies of it.
#pragma once

#include <algorithm>
#include <map>
#include <span>

#include "engine/advice/advice.hpp"
#include "engine/predict/study.hpp"

namespace cyclecast {

// The whole input as it is. Refers to the study and the machine.
class Baseline {
 public:
  Baseline(const Study& compiled, const Machine& target, const Conditions& asked);

  // The plan with these compiler flags added; null if the compiler refuses them or the loops then differ.
  [[nodiscard]] const Plan* rebuilt(const std::vector<std::string>& flags) const;

  const Study& study;
  const Machine& machine;
  ByTeam<Conditions> conditions;
  Plan plan;
  ByTeam<Prediction> predictions;  // In full detail for one core.
  ByTeam<Seconds> seconds;

 private:
  mutable std::map<std::vector<std::string>, std::optional<Plan>> rebuilt_;
};

[[nodiscard]] inline double larger(const Gain& gain) { return std::max(gain.one_core, gain.team); }

// Of the loops that are modelled.
[[nodiscard]] Seconds seconds_of(const Prediction& prediction);

struct ChangeTrial {
  Gain gain{1, 1}, kernel_gain{1, 1};
  ByTeam<Prediction> predictions;
  bool worthwhile = false;

  // What choices between trials go by: a gain on one core counts as much as one on the team.
  [[nodiscard]] double merit() const { return kernel_gain.one_core * kernel_gain.team; }
};

// The loops of a plan that are one loop in the source, as it is called several times. A change meets them
// all.
using Spot = std::vector<int>;

class AdviceSubject {
 public:
  AdviceSubject(const Baseline& whole, int program);

  // `changed` keeps the list of loops. `loops` tell which kernels the change concerns.
  [[nodiscard]] ChangeTrial trial(const Plan& changed, std::span<const int> loops) const;

  [[nodiscard]] const Nests& program() const { return plan.programs.front().program; }
  [[nodiscard]] const std::string& array_name(int array) const {
    return plan.programs.front().array_names[array];
  }
  [[nodiscard]] const LoopPrediction& predicted(int loop) const {
    return baseline.predictions.one_core.loops[first_loop + loop];
  }
  [[nodiscard]] const std::string& kernel_name(int loop) const {
    return plan.calls[plan.loops[loop].call].name;
  }
  // Null for assembly.
  [[nodiscard]] const CompiledCall* source_of(int loop) const;
  // The loop that an account belongs to.
  [[nodiscard]] int loop_of(int account) const;
  // At a loop of the plan, or at the one round it at `depth`.
  [[nodiscard]] Proposal proposal(ChangeKind kind, int loop, std::optional<int> depth = {}) const;

  const Baseline& baseline;
  Plan plan;           // With this program alone, and its loops ...
  int first_loop = 0;  // ... which start here in the baseline's.
  std::vector<Spot> spots;
  std::vector<int> running;  // The loops that are modelled and make trips.
};

[[nodiscard]] inline Nests& program_in(Plan& plan) { return plan.programs.front().program; }

struct Findings {
  std::vector<Change> changes;
  std::vector<Proposal> obstacles;

  void add(const Proposal& proposal, const ChangeTrial& trial) {
    changes.push_back({proposal, trial.gain, trial.kernel_gain});
  }
};

}  // namespace cyclecast
