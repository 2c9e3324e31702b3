// One pass of an input, and the evaluation of changed copies of it.
#pragma once

#include <map>
#include <set>

#include "engine/advice/change.hpp"
#include "engine/advice/sites.hpp"
#include "engine/frontend/build.hpp"
#include "engine/predict/explanation.hpp"
#include "engine/predict/plan_traffic.hpp"

namespace cyclecast {

using CompilerFlags = std::vector<std::string>;

// The whole input as it is. Refers to the build and the machine.
class Baseline {
 public:
  Baseline(const Build& compiled, const Machine& target, const Conditions& asked);
  Baseline(const Baseline&) = delete;  // The traffic refers to the plan.

  [[nodiscard]] bool is_workload() const { return build.program->order == CallOrder::in_turn; }
  // Of the loops that are modelled.
  [[nodiscard]] Seconds seconds_on(const Machine& other, const Conditions& run) const;
  // The result of the loop that takes the team longest.
  [[nodiscard]] const LoopResult& slowest() const;
  // The plan with these flags added; null if the compiler refuses them or the loops then differ.
  [[nodiscard]] const Plan* rebuilt(const CompilerFlags& flags) const;
  [[nodiscard]] const std::vector<Remark>& remarks_of(const Compiler& compiler) const;

  const Build& build;
  const Machine& machine;
  Planner planner;
  ByTeam<Conditions> conditions;
  Plan plan;
  PlanTraffic traffic;      // For the team.
  Explanation explanation;  // For one core.
  ByTeam<Prediction> predictions;
  ByTeam<Seconds> seconds;

 private:
  mutable std::map<CompilerFlags, std::optional<Plan>> rebuilt_;
  mutable std::map<const Compiler*, std::vector<Remark>> remarks_;
};

struct ChangeTrial {
  Gain gain{1, 1}, kernel_gain{1, 1};
  ByTeam<Prediction> predictions;
  bool worthwhile = false;

  // What choices between trials go by: a gain on one core counts as much as one on the team.
  [[nodiscard]] double merit() const { return kernel_gain.one_core * kernel_gain.team; }
};

// The loops of a plan that are one loop in the source, called or inlined several times. A change meets them
// all.
using Spot = std::vector<int>;

// Loops are given by their index in `plan`.
class AdviceSubject {
 public:
  AdviceSubject(const Baseline& whole, int pass);
  AdviceSubject(const AdviceSubject&) = delete;  // The sites point into the plan.

  // `changed` keeps the list of loops. `loops` tell which kernels the change concerns.
  [[nodiscard]] ChangeTrial trial(const Plan& changed, std::span<const int> loops) const;
  // False if these loops take so little of the time that no change to them is worth a trial.
  [[nodiscard]] bool could_matter(std::span<const int> loops) const;
  // Of the whole pass, compiled with these flags added; null if that gives no plan.
  [[nodiscard]] const ChangeTrial* trial_with(const CompilerFlags& flags) const;
  // Of the whole pass, if the core took no time.
  [[nodiscard]] const ChangeTrial& trial_without_core() const;
  // Whether a loop takes clearly less time in a trial.
  [[nodiscard]] bool speeds_up(const ChangeTrial& trial, int loop) const;
  // In a copy of the plan, the body of the last of these nested loops.
  [[nodiscard]] std::vector<Statement>& body_in(Plan& copy, std::span<const Loop* const> around) const;

  [[nodiscard]] const Nests& nests() const { return plan.passes.front().nests; }
  [[nodiscard]] const std::string& array_name(int array) const { return plan.passes[0].array_names[array]; }
  [[nodiscard]] std::string array_names(const std::set<int>& arrays) const;
  [[nodiscard]] const LoopSite& site(int loop) const { return plan.loops[loop].site; }
  [[nodiscard]] const CoreWork& core(int loop) const { return *plan.loops[loop].core; }
  [[nodiscard]] const LoopPrediction& predicted(int loop) const {
    return baseline.predictions.one_core.loops[first_loop + loop];
  }
  // It makes trips, and its time is more than an estimate.
  [[nodiscard]] bool is_running(int loop) const { return predicted(loop).runs() && !core(loop).estimated; }
  [[nodiscard]] int slowest_of(std::span<const int> loops) const;
  [[nodiscard]] const std::string& kernel_name(int loop) const {
    return plan.program->calls[site(loop).call].name;
  }
  // Null for a stream loop.
  [[nodiscard]] const NestedLoops* source_of(int loop) const;
  [[nodiscard]] int loop_of(int account) const { return by_account_.at(account); }
  // The loops of the nests down to this one; empty if it touches no memory.
  [[nodiscard]] const std::vector<const Loop*>& nest(int loop) const { return nests_[loop]; }
  // Those inside the one of them at `depth`.
  [[nodiscard]] std::vector<Site> sites_inside(int loop, int depth) const;
  // The number of that one in its kernel; -1 for a loop over a call's repeats, and without source.
  [[nodiscard]] int source_loop_at(int loop, int depth) const;
  // Both at a loop, or at the one round it at `depth`.
  [[nodiscard]] Position position_of(int loop, int depth = max_nest_depth) const;
  [[nodiscard]] Proposal proposal(int loop, std::string action, std::string reason,
                                  int depth = max_nest_depth) const;

  const Baseline& baseline;
  Plan plan;                      // With this pass alone, and its loops ...
  int first_loop = 0;             // ... which start here in the baseline's.
  int first_call = 0, calls = 0;  // Those of the plan's calls that are in this pass.
  std::vector<Site> sites;
  std::vector<Spot> spots;
  std::vector<int> running;  // The loops for which is_running() holds.

 private:
  void find_spots();
  // The change concerns the kernels whose loops it speeds up.
  [[nodiscard]] ChangeTrial trial_of_all(const Plan& changed) const;
  [[nodiscard]] ChangeTrial judged(ByTeam<Prediction> predictions, std::span<const int> loops) const;
  // The time of the kernels that hold these loops.
  [[nodiscard]] ByTeam<Seconds> kernel_seconds(std::span<const int> loops) const;
  [[nodiscard]] ByTeam<Seconds> seconds_of(int loop) const;

  std::map<int, int> by_account_;
  std::vector<std::vector<const Loop*>> nests_;
  std::map<std::string_view, ByTeam<Seconds>> by_kernel_;
  mutable std::optional<ChangeTrial> without_core_;
  mutable std::map<CompilerFlags, std::optional<ChangeTrial>> with_flags_;
};

[[nodiscard]] inline Nests& nests_in(Plan& plan) { return plan.passes.front().nests; }
[[nodiscard]] inline Bytes both_ways(const LinkTraffic& link) { return link.in() + link.out(); }

}  // namespace cyclecast
