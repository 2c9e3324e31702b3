#include "engine/advice/advice.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "engine/advice/limits.hpp"
#include "engine/advice/proposals.hpp"

namespace cyclecast {
namespace {

void add_findings(const AdviceSubject& subject, Advice& advice) {
  Findings findings;
  for (const Spot& spot : subject.spots) {
    propose_blocking(subject, spot, findings);
    propose_interchange(subject, spot, findings);
    propose_non_temporal_stores(subject, spot, findings);
  }
  propose_padding(subject, findings);
  propose_fusion(subject, findings);
  propose_core_changes(subject, findings);
  propose_single_precision(subject, findings);
  std::ranges::move(findings.changes, std::back_inserter(advice.changes));
  std::ranges::move(findings.obstacles, std::back_inserter(advice.obstacles));
  std::ranges::move(headroom_of(subject), std::back_inserter(advice.headroom));
}

std::string gain_text(const Gain& gain, int team) {
  const std::string one = fmt::format("{:.2f}x on one core", gain.one_core);
  return team == 1 ? one : fmt::format("{} and {:.2f}x on {}", one, gain.team, team);
}

std::string verdict_on(const Advice& advice) {
  const auto gains = [](const Change& change) { return larger(change.gain) >= worthwhile_gain; };
  const auto best = std::ranges::find_if(advice.changes, gains);
  // Fewer cores do nothing for one, and single precision changes the results.
  for (const ChangeKind passed_over : {ChangeKind::fewer_cores, ChangeKind::single_precision}) {
    for (const Change& change : advice.changes) {
      if (!gains(change) || change.kind == passed_over || change.kind == ChangeKind::single_precision)
        continue;
      return fmt::format("{} That gains {}.", change.action, gain_text(change.gain, advice.team));
    }
  }
  const Headroom& main = *std::ranges::max_element(advice.headroom, {}, &Headroom::share);
  return fmt::format(
      "Nothing tried would gain 5%{}. On one core, {} takes {:.2f} times as long as its bound, {}.",
      best == advice.changes.end() ? "" : ", short of single precision", main.kernel, main.distance.one_core,
      main.bound.one_core);
}

void add_assumptions(Advice& advice) {
  auto& assumptions = advice.assumptions;
  assumptions.emplace_back("each gain is for that change alone; gains do not multiply");
  assumptions.emplace_back(
      "dependences are those through arrays, and arrays of different names do not overlap");
  for (const LoopPrediction& loop : advice.prediction.loops) {
    if (loop.modelled()) continue;
    assumptions.push_back(fmt::format("the loop on line {} of {} is left out of all times: {}",
                                      loop.position.line, loop.function, loop.unsupported));
  }
}

}  // namespace

std::string_view name_of(ChangeKind kind) {
  constexpr std::array names{"blocking",         "interchange",   "padding",
                             "fusion",           "vectorisation", "recurrence",
                             "divides",          "vector-math",   "non-temporal-stores",
                             "single-precision", "first-touch",   "fewer-cores"};
  return names[static_cast<int>(kind)];
}

Advice advise(const Study& study, const Machine& machine, const Conditions& conditions) {
  const Baseline baseline(study, machine, conditions);
  Advice advice{.prediction = baseline.predictions.one_core,
                .team = baseline.predictions.team.cores,
                .seconds = baseline.seconds};
  add_assumptions(advice);
  if (baseline.seconds.one_core.value <= 0) {
    advice.verdict = "No loop that runs could be modelled, so there is no advice.";
    return advice;
  }
  for (int program = 0; program < std::ssize(baseline.plan.programs); ++program) {
    const AdviceSubject subject(baseline, program);
    if (subject.running.empty()) continue;
    add_findings(subject, advice);
    if (study.is_workload()) advice.data_flow = data_flow_of(subject);
  }
  propose_team_changes(baseline, advice);
  std::ranges::stable_sort(advice.changes, std::greater(),
                           [](const Change& change) { return larger(change.gain); });
  advice.upgrades = upgrades_of(baseline);
  advice.balance = balance_of(baseline);
  advice.verdict = verdict_on(advice);
  return advice;
}

}  // namespace cyclecast
