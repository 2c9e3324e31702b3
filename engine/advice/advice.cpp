#include "engine/advice/advice.hpp"

#include <array>
#include <span>
#include <utility>

#include <cmath>
#include "engine/advice/device_changes.hpp"
#include "engine/advice/diagnostics.hpp"
#include "engine/advice/kind.hpp"

namespace cyclecast {
namespace {

#define CYCLECAST_ADDRESS(name) &kinds::name,
constexpr std::array all_kinds{CYCLECAST_ADVICE_KINDS(CYCLECAST_ADDRESS)};
#undef CYCLECAST_ADDRESS

bool is_same_change(const Change& a, const Change& b) {
  return a.flags == b.flags && (!a.flags.empty() || (a.position == b.position && a.action == b.action));
}

// The gain of two changes to different parts of the input, whose savings add up.
double joint_gain(double first, double second) { return 1 / ((1 / first) + (1 / second) - 1); }

// The same for the kernels that they change. A kernel's share of the time follows from its two gains.
double joint_kernel_gain(const Change& a, const Change& b, double Gain::* side) {
  const auto saved = [&](const Change& change) { return 1 - (1 / change.gain.*side); };
  const auto share = [&](const Change& change) {
    return change.kernel_gain.*side == 1 ? 0 : saved(change) / (1 - (1 / change.kernel_gain.*side));
  };
  const double before = share(a) + share(b);
  return before > 0 ? before / (before - saved(a) - saved(b)) : 1;
}

// A flag, or a change to a function that several passes call, is advised once.
void join_passes(std::vector<Change>& changes, std::vector<Change> of_pass) {
  const std::size_t earlier = changes.size();
  for (Change& change : of_pass) {
    const auto end = changes.begin() + earlier;
    const auto same = std::find_if(changes.begin(), end,
                                   [&](const Change& other) { return is_same_change(other, change); });
    if (same == end) {
      changes.push_back(std::move(change));
      continue;
    }
    for (double Gain::* side : {&Gain::one_core, &Gain::team}) {
      same->kernel_gain.*side = joint_kernel_gain(*same, change, side);
      same->gain.*side = joint_gain(same->gain.*side, change.gain.*side);
    }
  }
}

// Asks those of the kinds that work on this scope.
template <class... Scope>
void ask(std::span<const AdviceKind* const> asked, Advice& advice, const Scope&... scope) {
  for (const AdviceKind* kind : asked) {
    Findings findings;
    if (const auto* propose = std::get_if<Propose<Scope...>>(&kind->propose)) (*propose)(scope..., findings);
    for (Change& change : findings.changes) {
      const auto has_its_flags = [&](const Change& other) { return other.flags == change.flags; };
      if (!change.flags.empty() && std::ranges::any_of(advice.changes, has_its_flags)) continue;
      change.kind = kind->name;
      change.drawback = kind->drawback;
      advice.changes.push_back(std::move(change));
    }
    for (const Proposal& obstacle : findings.obstacles)
      advice.obstacles.emplace_back(obstacle).kind = kind->name;
    add_once(advice.diagnostics, findings.diagnostics);
  }
}

void add_findings(const AdviceSubject& subject, Advice& advice) {
  for (auto first = all_kinds.begin(); first != all_kinds.end();) {
    const auto differs = [&](const AdviceKind* kind) {
      return kind->propose.index() != (*first)->propose.index();
    };
    const std::span neighbours(first, std::find_if(first, all_kinds.end(), differs));
    for (const Spot& spot : subject.spots) ask(neighbours, advice, subject, spot);
    ask(neighbours, advice, subject);
    first += neighbours.size();
  }
  std::ranges::move(headroom_of(subject), std::back_inserter(advice.headroom));
}

Seconds seconds_of_pass(const AdviceSubject& subject) {
  Seconds sum;
  for (const int loop : subject.running) sum += subject.predicted(loop).seconds();
  return sum;
}

// A whole run calls a kernel in several phases. The longest of them speaks for all.
std::vector<Headroom> by_kernel(std::vector<Headroom> rows) {
  std::ranges::stable_sort(rows, std::greater(), &Headroom::share);
  std::vector<Headroom> joined;
  for (Headroom& row : rows) {
    const auto known = std::ranges::find(joined, row.kernel, &Headroom::kernel);
    if (known == joined.end()) {
      joined.push_back(std::move(row));
    } else {
      known->share += row.share;
    }
  }
  std::ranges::stable_sort(joined, std::greater(), &Headroom::share);
  return joined;
}

// The error lies in the new time of the kernels that change. The rest takes as long as before.
Ends<double> range_of_gain(double gain, double kernel_gain, double error) {
  if (kernel_gain == 1) return {gain, gain};
  const double changed = (1 - 1 / gain) / (kernel_gain - 1);  // Their new time, as a share of the old total.
  return {1 / (1 / gain + changed * std::expm1(error)), 1 / (1 / gain + changed * std::expm1(-error))};
}

// What the ranges leave open about the best of these, which are sorted.
std::string doubt_about(const Change& best, std::span<const Change> gaining) {
  const bool by_team = best.gain.team > best.gain.one_core;
  const auto range_of = [&](const Change& change) {
    return by_team ? change.gain_range.team : change.gain_range.one_core;
  };
  if (range_of(best).low <= 1) return " The model cannot tell that apart from no gain.";
  for (const Change& other : gaining) {
    if (&other != &best && other.drawback == best.drawback && range_of(other).high >= larger(best.gain))
      return fmt::format(" The model cannot tell that apart from the gain of {}{}.",
                         joined(split(other.kind, '-'), " "),
                         other.kernel.empty() ? "" : " in " + other.kernel);
  }
  return {};
}

std::string verdict_on(const Advice& advice) {
  const auto falls_short = [](const Change& change) { return larger(change.gain) < worthwhile_gain; };
  const std::span gaining(advice.changes.begin(), std::ranges::find_if(advice.changes, falls_short));
  const auto best = std::ranges::min_element(gaining, {}, &Change::drawback);
  if (best != gaining.end() && best->drawback != Drawback::changes_results) {
    const std::string on_team =
        advice.team == 1 ? "" : fmt::format(" and {:.2f}x on {}", best->gain.team, advice.team);
    return fmt::format("{} That gains {:.2f}x on one core{}.{}", best->action, best->gain.one_core, on_team,
                       doubt_about(*best, gaining));
  }
  const std::string exception = gaining.empty() ? "" : ", short of " + joined(split(best->kind, '-'), " ");
  const Headroom& main = *std::ranges::max_element(advice.headroom, {}, &Headroom::share);
  return fmt::format(
      "Nothing tried would gain {:.0f}%{}. On one core, {} takes {:.2f} times as long as its bound, {}.",
      100 * (worthwhile_gain - 1), exception, main.kernel, main.distance.one_core, main.bound.one_core);
}

// They come first, as whoever names a device asks about it.
void add_device_advice(Advice& advice) {
  constexpr double error_of_gain = 0.3;  // A judgement: none has been measured on a device.
  const auto& offload = advice.explanation.offload;
  if (!offload) return;
  std::vector<Change> changes = device_changes(advice.explanation);
  std::ranges::stable_sort(changes, std::greater(), [](const Change& change) { return change.gain.team; });
  for (Change& change : changes)
    change.gain_range.one_core = change.gain_range.team =
        range_of_gain(change.gain.team, change.gain.team, error_of_gain);
  const std::string best = changes.empty()
                               ? fmt::format("Nothing tried would gain on {}.", offload->device)
                               : fmt::format("{} That gains {:.2f}x on {}.", changes.front().action,
                                             changes.front().gain.team, offload->device);
  advice.verdict = best + " On the CPU alone: " + advice.verdict;
  advice.changes.insert(advice.changes.begin(), changes.begin(), changes.end());
}

Diagnostics assumptions_for(const Prediction& prediction) {
  Diagnostics assumptions{says::gains_apart({}), says::array_dependences({})};
  for (const LoopPrediction& loop : prediction.loops) {
    if (loop.modelled()) continue;
    Diagnostic left_out =
        says::left_out_of_advice(loop.site.position, loop.site.position.line, loop.site.function);
    left_out.message += loop.result.unknown().sentence();
    add_once(assumptions, std::move(left_out));
  }
  return assumptions;
}

}  // namespace

Advice advise(const Build& build, const Machine& machine, const Conditions& conditions) {
  const Baseline baseline(build, machine, conditions);
  Advice advice{.explanation = baseline.explanation,
                .team = baseline.predictions.team.cores,
                .seconds = baseline.seconds,
                .diagnostics = assumptions_for(baseline.predictions.one_core)};
  if (baseline.seconds.one_core.value <= 0) {
    advice.verdict = "No loop that runs could be modelled, so there is no advice.";
    return advice;
  }
  Seconds longest_pass;
  for (int pass = 0; pass < std::ssize(baseline.plan.passes); ++pass) {
    const AdviceSubject subject(baseline, pass);
    if (subject.running.empty()) continue;
    std::vector<Change> changes = std::exchange(advice.changes, {});
    add_findings(subject, advice);
    join_passes(changes, std::move(advice.changes));
    advice.changes = std::move(changes);
    if (baseline.is_workload() && seconds_of_pass(subject) > longest_pass) {
      longest_pass = seconds_of_pass(subject);
      advice.data_flow = data_flow_of(subject);
    }
  }
  ask(all_kinds, advice, baseline);
  std::ranges::stable_sort(advice.changes, std::greater(),
                           [](const Change& change) { return larger(change.gain); });
  for (Change& change : advice.changes) {
    change.gain_range = {
        range_of_gain(change.gain.one_core, change.kernel_gain.one_core, error_of_gains(machine)),
        range_of_gain(change.gain.team, change.kernel_gain.team, error_of_gains(machine))};
  }
  if (build.program->run) advice.headroom = by_kernel(std::move(advice.headroom));
  advice.upgrades = upgrades_of(baseline);
  advice.balance = balance_of(baseline);
  advice.verdict = verdict_on(advice);
  add_device_advice(advice);
  return advice;
}

}  // namespace cyclecast
