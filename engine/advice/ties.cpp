#include "engine/advice/ties.hpp"

#include <fmt/core.h>

#include <tuple>

namespace cyclecast {
namespace {

// Places order the nodes of one call. What follows the start of loop n - 1, and lies outside it, comes before
// loop n.
int place_of_loop(int loop) { return (2 * loop) + 1; }
int place_after(int loops_begun) { return 2 * loops_begun; }

// The loop directly inside `parent` that holds this one or is it; -1 if none does.
int child_holding(const Kernel& kernel, int parent, int loop) {
  while (loop >= 0 && kernel.loops[loop].parent != parent) loop = kernel.loops[loop].parent;
  return loop;
}

// The name of a scalar that the kernel leaves to its caller; empty for the value that it returns.
std::optional<std::string> result_left_by(const Kernel& kernel) {
  for (const VariableUse& use : kernel.variables.uses) {
    const Variable& variable = kernel.variables.all[use.variable];
    if (use.writes && variable.kind == Variable::Kind::shared) return variable.name;
  }
  return kernel.result.bytes > 0 ? std::optional<std::string>("") : std::nullopt;
}

std::string array_thing(int array) { return std::to_string(array); }

}  // namespace

// What some nodes read and write, and so what a later one must not touch if it is to pass them.
class Ties::Claims {
 public:
  explicit Claims(const Ties& ties) : ties_(ties) {}

  void add(const Node& node, const Tie& origin) {
    if (!first_) first_ = origin;
    if (node.unseen && !unseen_) unseen_ = Tie{Tie::Kind::unseen, origin.step, *node.unseen};
    if (!result_ && node.step >= 0 && ties_.results_.contains(node.call)) {
      result_ = Tie{Tie::Kind::result, origin.step, ties_.results_.at(node.call)};
      result_call_ = node.call;
    }
    for (const Touch& touch : node.touches) {
      Tie tie = origin;
      if (tie.name.empty() && tie.kind == Tie::Kind::variable) tie.name = touch.name;
      claims_.try_emplace({touch.thing, touch.writes, touch.has_distances}, std::move(tie));
    }
    if (node.step >= 0) steps_.push_back(node.step);
  }

  // `by_distances`: those decide about two accesses of loops, so they do not count here.
  [[nodiscard]] std::optional<Tie> against(const Node& node, bool by_distances) const {
    if (!first_) return std::nullopt;
    for (const Touch& touch : node.touches) {
      for (const bool writes : {true, false}) {
        for (const bool has_distances : {false, true}) {
          if ((!writes && !touch.writes) || (by_distances && has_distances && touch.has_distances)) continue;
          const auto claim = claims_.find({touch.thing, writes, has_distances});
          if (claim != claims_.end()) return claim->second;
        }
      }
    }
    if (result_ && result_call_ != node.call) return result_;
    if (node.unseen) return Tie{Tie::Kind::unseen, first_->step, *node.unseen};
    return unseen_;
  }

  [[nodiscard]] const std::vector<int>& steps() const { return steps_; }

 private:
  const Ties& ties_;
  std::map<std::tuple<std::string_view, bool, bool>, Tie> claims_;
  std::optional<Tie> first_, unseen_, result_;
  int result_call_ = 0;
  std::vector<int> steps_;
};

Ties::Ties(const AdviceSubject& subject, std::span<const Loop* const> around,
           std::span<const std::vector<Site>> sites_by_step)
    : subject_(subject), node_of_(sites_by_step.size()) {
  const auto& body = body_of(subject.nests(), around);
  const int depth = std::ssize(around);
  int parent = -1;
  for (int step = 0; step < std::ssize(body); ++step) {
    if (sites_by_step[step].empty()) continue;
    const int loop = subject.loop_of(sites_by_step[step].front().access->account);
    Node node{.call = subject.site(loop).call, .step = step};
    if (!nodes_.empty() && nodes_.back().call == node.call) node.place = nodes_.back().place;
    if (is_loop(body[step])) {
      node.place = place_of_loop(subject.source_loop_at(loop, depth));
      parent = depth == 0 ? -1 : subject.source_loop_at(loop, depth - 1);
    }
    for (const Site& site : sites_by_step[step]) {
      const int array = site.access->array;
      node.touches.push_back({array_thing(array), subject.array_name(array), site.access->stores, true});
    }
    nodes_.push_back(std::move(node));
  }
  if (nodes_.empty()) return;
  for (int call = nodes_.front().call, last = nodes_.back().call; call <= last; ++call)
    add_uses(call, parent);
  std::ranges::stable_sort(nodes_, {}, [](const Node& node) { return std::pair(node.call, node.place); });
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].step >= 0) node_of_[nodes_[node].step] = node;
  }
}

void Ties::add_use(Node& node, int call, const VariableUse& use) const {
  const Variable& variable = subject_.plan.program->callee(call).kernel()->variables.all[use.variable];
  if (variable.kind == Variable::Kind::unseen) {
    node.unseen = variable.name;
    return;
  }
  if (variable.array >= 0) {
    const int array = subject_.plan.calls[call].arrays[variable.array];
    node.touches.push_back({array_thing(array), variable.name, use.writes});
  }
  // Each function has its own name for the object that holds a member.
  const std::string thing = variable.kind == Variable::Kind::shared
                                ? variable.name.substr(variable.name.rfind('.') + 1)
                                : fmt::format("{}:{}", call, use.variable);
  node.touches.push_back({thing, variable.name, use.writes});
}

void Ties::add_uses(int call, int parent) {
  const Kernel* kernel = subject_.plan.program->callee(call).kernel();
  if (kernel == nullptr) return;
  if (const auto result = result_left_by(*kernel)) results_[call] = *result;
  if (std::ranges::any_of(subject_.plan.loops, [&](const PlannedLoop& loop) {
        return loop.site.call == call && loop.core && loop.core->estimated;
      })) {
    nodes_.push_back({.call = call, .unseen = kernel->name});
    if (subject_.plan.calls[call].arrays.empty()) return;
  }
  std::multimap<int, std::size_t> by_place;
  for (std::size_t node = 0; node < nodes_.size(); ++node) {
    if (nodes_[node].call == call) by_place.emplace(nodes_[node].place, node);
  }
  const bool is_one_step = by_place.contains(place_of_loop(-1));  // A loop over its repeats.
  bool statement_ended = true;
  for (const VariableUse& use : kernel->variables.uses) {
    const int child = is_one_step ? -1 : child_holding(*kernel, parent, use.loop);
    if (child < 0 && !is_one_step) {
      if (use.loop != parent) continue;
      if (statement_ended || nodes_.back().place != place_after(use.begun))
        nodes_.push_back({call, place_after(use.begun)});
      add_use(nodes_.back(), call, use);
      statement_ended = use.writes;
      continue;
    }
    if (use.loop >= 0 && kernel->variables.all[use.variable].kind == Variable::Kind::array) continue;
    if (!by_place.contains(place_of_loop(child))) {
      by_place.emplace(place_of_loop(child), nodes_.size());
      nodes_.push_back({call, place_of_loop(child)});
    }
    for (auto [each, end] = by_place.equal_range(place_of_loop(child)); each != end; ++each)
      add_use(nodes_[each->second], call, use);
  }
}

void Ties::sweep(std::span<const int> members, int end, Claims& own, Claims& following) const {
  const std::size_t first = node_of_[members.front()];
  for (const Node& node : std::span(nodes_).subspan(first, std::max(first, node_of_[end]) - first)) {
    if (std::ranges::binary_search(members, node.step)) {
      own.add(node, {Tie::Kind::variable, node.step});
      continue;
    }
    auto tie = own.against(node, false);
    if (!tie) tie = following.against(node, false);
    if (!tie) continue;
    const bool is_nest = node.step >= 0 && std::ranges::any_of(node.touches, &Touch::has_distances);
    following.add(node, is_nest ? Tie{Tie::Kind::between, node.step} : *tie);
  }
}

std::optional<Tie> Ties::between(std::span<const int> members, int step) const {
  Claims own(*this), following(*this);
  sweep(members, step, own, following);
  const Node& node = nodes_[node_of_[step]];
  const auto direct = own.against(node, true);
  return direct ? direct : following.against(node, false);
}

std::vector<int> Ties::followers(std::span<const int> members) const {
  Claims own(*this), following(*this);
  sweep(members, members.back(), own, following);
  return following.steps();
}

}  // namespace cyclecast
