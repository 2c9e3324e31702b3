#include "engine/predict/steering.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <set>

namespace cyclecast {
namespace {

using Outcome = std::pair<int, bool>;  // Of a branch on data.

// Those that every way to the statement has.
std::set<Outcome> outcomes_before(const Trace& trace, const Kernel& kernel) {
  std::set<Outcome> outcomes;
  for (int loop = trace.loop, guard = trace.guard;;
       guard = kernel.loops[loop].guard, loop = kernel.loops[loop].parent) {
    const Guard& routes = kernel.guards[guard];
    for (const Route& first : std::span(routes).first(std::min<std::size_t>(1, routes.size()))) {
      for (const Outcome& outcome : first.outcomes) {
        const auto has_it = [&](const Route& route) {
          return std::ranges::count(route.outcomes, outcome) > 0;
        };
        if (std::ranges::all_of(routes, has_it)) outcomes.insert(outcome);
      }
    }
    if (loop < 0) return outcomes;
  }
}

}  // namespace

// What only one way out of a branch leads to, before the ways meet or the trip ends.
struct Steering::Arm {
  std::vector<Trace> traces;  // The nearest first.
  int instructions = 0;
  bool has_loop = false;

  [[nodiscard]] bool has(const Trace& trace) const {
    return std::ranges::any_of(
        traces, [&](const Trace& own) { return own.loop == trace.loop && own.guard == trace.guard; });
  }
  [[nodiscard]] int lanes() const {
    return traces.empty() ? 0 : std::ranges::max(traces, {}, &Trace::lanes).lanes;
  }
};

void Steering::add_block(Arm& arm, int frame, int block) const {
  const control::Skeleton& skeleton = emitted_.skeleton;
  const control::Function& function = skeleton.function_of(frame);
  const auto& traces = emitted_.blocks[skeleton.frames[frame].first_block + block].traces;
  arm.traces.insert(arm.traces.end(), traces.begin(), traces.end());
  arm.instructions += function.blocks[block].instructions;
  arm.has_loop |= block > 0 && function.loops[function.blocks[block].loop].head == block;
  for (const int callee : skeleton.frames[frame].callees) {
    const int site = skeleton.frames[callee].site;
    // Arms that open different parallel regions may share the call, and differ only in the address that it
    // gets.
    const auto takes_address = [&](const control::Effect& effect) {
      return effect.operand.constant != 0 &&
             std::uint64_t(effect.operand.constant) == skeleton.function_of(callee).address;
    };
    if ((site < 0 || function.calls[site].block != block) &&
        std::ranges::none_of(function.blocks[block].effects, takes_address))
      continue;
    for (int inner = 0; inner < std::ssize(skeleton.function_of(callee).blocks); ++inner)
      add_block(arm, callee, inner);
  }
}

std::vector<Steering::Arm> Steering::arms_of(int frame, int block) const {
  constexpr int several = -1;
  const control::Function& function = emitted_.skeleton.function_of(frame);
  const control::Block& fork = function.blocks[block];
  std::vector<Arm> arms(fork.edges.size());
  std::map<int, int> reached;  // By block: from which arm.
  const int scope = function.whole(std::ranges::min(fork.edges, {}, &control::Edge::loop).loop);
  const auto reach = [&](int from, int to, int arm) {
    if (to <= from || !function.holds(scope, to)) return;
    if (const auto [entry, is_new] = reached.try_emplace(to, arm); entry->second != arm)
      entry->second = several;
  };
  for (int arm = 0; arm < std::ssize(arms); ++arm) reach(block, fork.edges[arm].to, arm);
  while (std::ranges::any_of(reached, [](const auto& entry) { return entry.second != several; })) {
    const auto [next, arm] = *reached.begin();
    reached.erase(reached.begin());
    if (arm != several) add_block(arms[arm], frame, next);
    for (const control::Edge& edge : function.blocks[next].edges) reach(next, edge.to, arm);
  }
  return arms;
}

double Steering::activity(const Trace& trace) const {
  const BoundLoop& loop = bound_.loops[trace.loop];
  return loop.unknown ? 1 : loop.iterations > 0 ? bound_.share_of(trace.guard, trace.loop) : 0;
}

// The first arm's share, if the branch stands for a condition of the source: that on its line, else the
// outermost one whose outcome tells the arms apart. A vector enters an arm if any lane does.
std::optional<double> Steering::by_condition(const std::vector<Arm>& arms, const InlineChain& place,
                                             bool only_on_its_line) const {
  const Kernel& kernel = bound_.kernel;
  std::optional<std::tuple<bool, bool, std::size_t, int>> best;
  std::optional<double> share;
  for (const int arm : {0, 1}) {
    for (std::size_t rank = 0; rank < arms[arm].traces.size(); ++rank) {
      const Trace& trace = arms[arm].traces[rank];
      const auto& others = arms[1 - arm].traces;
      for (const Outcome& outcome : outcomes_before(trace, kernel)) {
        if (!others.empty() && outcomes_before(others.front(), kernel).contains(outcome)) continue;
        const Position& position = kernel.branches[outcome.first].position;
        const bool on_its_line = std::ranges::count(place, position.line, &Position::line) > 0;
        const std::tuple misfit{!on_its_line, std::ranges::count(place, position) == 0, rank, outcome.first};
        if ((best && misfit >= *best) ||
            (!on_its_line && (only_on_its_line || rank > 0 || arms[1 - arm].has(trace))))
          continue;
        best = misfit;
        const double holds = bound_.probability_of(outcome.first);
        const bool shared_by_lanes = arms[arm].has_loop || !others.empty();
        const double enters =
            1 - std::pow(outcome.second ? 1 - holds : holds, shared_by_lanes ? 1 : trace.lanes);
        share = arm == 0 ? enters : 1 - enters;
      }
    }
  }
  return share;
}

// The same if it stands for the last part of a condition with ||, whose arm the earlier parts also lead to.
std::optional<double> Steering::by_last_alternative(const std::vector<Arm>& arms,
                                                    const InlineChain& place) const {
  const Kernel& kernel = bound_.kernel;
  for (const int arm : {0, 1}) {
    if (arms[arm].traces.empty()) continue;
    for (const Route& route : kernel.guards[arms[arm].traces.front().guard]) {
      for (const auto& [branch, holds] : route.outcomes) {
        const DataBranch& test = kernel.branches[branch];
        if (holds && !test.all_must_hold &&
            std::ranges::count(place, test.position.line, &Position::line) > 0)
          return arm == 0 ? bound_.probability_of(branch) : 1 - bound_.probability_of(branch);
      }
    }
  }
  return std::nullopt;
}

// By how often the statements run that only one arm has, as behind a comparison of real numbers or a jump
// table.
std::optional<std::vector<double>> Steering::by_activity(const std::vector<Arm>& arms) const {
  std::vector<double> shares(arms.size());
  std::vector<int> silent;
  for (int index = 0; index < std::ssize(arms); ++index) {
    std::optional<double> most;
    for (const Trace& trace : arms[index].traces) {
      if (std::ranges::count_if(arms, [&](const Arm& arm) { return arm.has(trace); }) > 1) continue;
      if (trace.guard != 0 || arms[index].has_loop) most = std::max(most.value_or(0), activity(trace));
    }
    shares[index] = most.value_or(0);
    if (!most) silent.push_back(index);
  }
  const double told = std::accumulate(shares.begin(), shares.end(), 0.0);
  if (silent.size() == arms.size() || (silent.empty() && told == 0)) return std::nullopt;
  for (const int index : silent) shares[index] = std::max(0.0, 1 - told) / double(silent.size());
  for (double& share : shares) share /= silent.empty() ? told : std::max(1.0, told);
  return shares;
}

std::vector<double> Steering::shares(int frame, int block) {
  const int number = emitted_.skeleton.frames[frame].first_block + block;
  const auto [entry, is_new] = known_.try_emplace(number);
  if (!is_new) return entry->second;
  const auto first_takes = [&](double share) { return entry->second = {share, 1 - share}; };
  const control::Function& function = emitted_.skeleton.function_of(frame);
  const control::Block& fork = function.blocks[block];
  const InlineChain& place = fork.origin;
  const int loop = function.whole(fork.loop);
  const bool first_stays = function.holds(loop, fork.edges.front().to);
  const bool exits = fork.edges.size() == 2 && first_stays != function.holds(loop, fork.edges.back().to);
  if (exits && fork.tries_atomically) return first_takes(first_stays ? 0 : 1);
  const bool ends_loop = exits && emitted_.open_ends[emitted_.skeleton.frames[frame].first_loop + loop];
  const std::vector<Arm> arms = ends_loop ? std::vector<Arm>() : arms_of(frame, block);
  if (const auto share = arms.size() == 2 ? by_condition(arms, place, exits) : std::nullopt)
    return first_takes(*share);
  if (exits) return first_takes(first_stays ? 1 : 0);
  if (const auto share = arms.size() == 2 ? by_last_alternative(arms, place) : std::nullopt)
    return first_takes(*share);
  if (const auto active = by_activity(arms)) return entry->second = *active;
  if (arms.size() == 2 && (arms[0].has_loop || arms[1].has_loop)) {
    // A compiler's own check, of arrays that are taken to lie apart: the fastest version runs.
    const auto merit = [](const Arm& arm) { return std::tuple(arm.has_loop, arm.lanes()); };
    return first_takes(merit(arms[0]) > merit(arms[1]) ? 1 : 0);
  }
  guessed_.push_back(number);
  if (arms.size() > 2) return entry->second = std::vector(arms.size(), 1.0 / double(arms.size()));
  // The arm that does more is taken for the one where the condition holds.
  const double holds = choice_at(bound_.data.branch, place.empty() ? Position{} : place.front())
                           .value_or(bound_.data.assumed_odds);
  return first_takes(arms[0].instructions > arms[1].instructions ? holds : 1 - holds);
}

std::optional<double> Steering::tests_until_exit(int frame, int loop) {
  const auto& end = emitted_.open_ends[emitted_.skeleton.frames[frame].first_loop + loop];
  const auto mean = end ? bound_.loops[end->loop].given_trips : std::nullopt;
  return mean ? std::optional(*mean * end->tests_per_iteration) : std::nullopt;
}

}  // namespace cyclecast
