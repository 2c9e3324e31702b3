// Fusion: run several nests in one outer loop, so that each finds the rows of the one before still in cache.
// A nest that reads ahead of where another writes runs a few rows behind it. Inner loops stay apart and keep
// their code; single loops merge into one.
#include <cmath>
#include <utility>

#include "engine/advice/dependence.hpp"
#include "engine/advice/kind.hpp"
#include "engine/advice/scalars.hpp"
#include "engine/advice/step_graph.hpp"
#include "engine/advice/ties.hpp"
#include "engine/cache/outline.hpp"
#include "engine/support/quantities.hpp"

namespace cyclecast {
namespace {

// All judgements.
constexpr std::int64_t longest_lag = 16;   // For one dependence; farther ones join unrelated parts.
constexpr std::size_t largest_group = 32;  // Nests; nobody writes a loop of more.
constexpr std::size_t most_obstacles = 3;  // Of one sequence.
constexpr double widest_border = 0.05;     // Of a loop's trips.
constexpr double least_shared = 0.02;      // Of a nest's data.
constexpr double noticeably_less = 0.98;   // Of a link's traffic.

struct Member {
  int step = 0;
  std::int64_t lag = 0;  // In iterations, behind the group's first.
};
using Group = std::vector<Member>;

// Groups of the same loops of the source, by their positions. One change fuses them all.
using Repeats = std::vector<Group>;
using GroupsByPositions = std::map<std::vector<Position>, Repeats>;

std::vector<int> steps_of(const Group& group) {
  std::vector<int> steps;
  for (const Member& member : group) steps.push_back(member.step);
  return steps;
}

// The statements of one body.
class Sequence {
 public:
  Sequence(const AdviceSubject& subject, std::vector<const Loop*> around)
      : subject_(subject),
        around_(std::move(around)),
        body_(body_of(subject.nests(), around_)),
        depth_(around_.size()),
        uses_(uses_by_step()),
        sites_(sites_by_step()),
        ties_(subject, around_, sites_) {}

  void propose(Findings& findings) const {
    std::vector<Group> groups;
    GroupsByPositions forbidden, allowed;
    std::map<int, std::string> obstacles;  // By the step that could not join.
    for (int step = 0; step < std::ssize(body_); ++step) {
      if (!is_nest(step)) continue;
      const auto group = std::ranges::find_if(groups.rbegin(), groups.rend(),
                                              [&](const Group& each) { return suits(each, step); });
      if (group != groups.rend() && group->size() < largest_group) {
        auto [lag, obstacle] = joining(*group, step);
        if (obstacle.empty()) {
          group->push_back({step, lag});
          continue;
        }
        enter({{partner(*group, step)}, {step}}, forbidden);
        obstacles[step] = std::move(obstacle);
      }
      groups.push_back({{step}});
    }
    for (const Group& group : groups) {
      if (group.size() > 1) enter(group, allowed);
    }
    for (const auto& [positions, repeats] : allowed) {
      if (const ChangeTrial trial = trial_of(repeats); trial.worthwhile)
        findings.add(described(repeats, effect_of(trial) + lag_note(repeats.front())), trial);
    }
    add_obstacles(forbidden, obstacles, findings);
  }

 private:
  // Unless it shares a nest with the one before it.
  void enter(const Group& group, GroupsByPositions& groups) const {
    std::vector<Position> positions;
    for (const Member& member : group)
      positions.push_back(subject_.position_of(loop_of(member.step), depth_));
    Repeats& repeats = groups[positions];
    if (repeats.empty() || repeats.back().back().step < group.front().step) repeats.push_back(group);
  }

  void add_obstacles(const GroupsByPositions& pairs, const std::map<int, std::string>& reasons,
                     Findings& findings) const {
    std::vector<std::pair<double, Proposal>> obstacles;
    for (const auto& [positions, repeats] : pairs) {
      if (const ChangeTrial trial = trial_of(repeats); trial.worthwhile) {
        obstacles.emplace_back(trial.gain.one_core * trial.gain.team,
                               described(repeats, reasons.at(repeats.front().back().step)));
      }
    }
    std::ranges::stable_sort(obstacles, std::greater(), &std::pair<double, Proposal>::first);
    obstacles.resize(std::min(obstacles.size(), most_obstacles));
    for (auto& [gain, obstacle] : obstacles) findings.obstacles.push_back(std::move(obstacle));
  }

  [[nodiscard]] std::vector<std::vector<Site>> sites_by_step() const {
    std::vector<std::vector<Site>> sites;
    sites.reserve(body_.size());
    for (const Statement& statement : body_) sites.push_back(sites_in({&statement, 1}, around_));
    return sites;
  }

  [[nodiscard]] StepUses uses_by_step() const {
    StepUses uses;
    const auto trips = usual_trips(around_);
    for (const Statement& statement : body_) {
      std::vector<Statement> alone{statement};
      for (int depth = depth_ - 1; depth >= 0; --depth) alone = {Loop{.trips = trips[depth], .body = alone}};
      uses.push_back(array_uses(alone, subject_.nests().arrays, subject_.baseline.machine.line));
    }
    return uses;
  }

  [[nodiscard]] const Loop& nest(int step) const { return std::get<Loop>(body_[step]); }
  [[nodiscard]] bool is_single(int step) const { return std::ranges::none_of(nest(step).body, is_loop); }
  [[nodiscard]] int loop_of(int step) const { return subject_.loop_of(sites_[step].front().access->account); }

  [[nodiscard]] bool is_nest(int step) const {
    const auto* loop = std::get_if<Loop>(&body_[step]);
    return loop != nullptr && loop->trips.constant() && loop->share >= 1 &&
           moves_anything(loop->body, depth_) && !sites_[step].empty() && subject_.is_running(loop_of(step));
  }

  [[nodiscard]] Bytes shared_bytes(int first, int second) const {
    Bytes sum;
    std::vector<int> arrays;
    for (const Site& site : sites_[second]) add_once(arrays, site.access->array);
    for (const int array : arrays)
      sum += std::min(uses_[first][array].touched(), uses_[second][array].touched());
    return sum;
  }

  [[nodiscard]] int partner(const Group& group, int step) const {
    return std::ranges::max(group, {}, [&](const Member& member) { return shared_bytes(member.step, step); })
        .step;
  }

  // They run over the same range, borders aside, and much of their data is the same.
  [[nodiscard]] bool suits(const Group& group, int step) const {
    const double ours = nest(group.front().step).trips.value(), theirs = nest(step).trips.value();
    return std::abs(ours - theirs) <= std::min<double>(longest_lag, widest_border * ours) &&
           is_single(step) == is_single(group.front().step) &&
           shared_bytes(partner(group, step), step) > least_shared * shared_bytes(step, step);
  }

  [[nodiscard]] int call_of(int step) const { return subject_.site(loop_of(step)).call; }

  [[nodiscard]] std::string label(int step) const {
    const int line = subject_.position_of(loop_of(step), depth_).line;
    if (!subject_.baseline.is_workload()) return fmt::format("the loop on line {}", line);
    const auto in_call = [&](const PlannedLoop& loop) { return loop.site.call == call_of(step); };
    const std::string& kernel = subject_.kernel_name(loop_of(step));
    return std::ranges::count_if(subject_.plan.loops, in_call) == 1
               ? kernel
               : fmt::format("{} (line {})", kernel, line);
  }

  [[nodiscard]] std::string in_words(const Tie& tie, int step) const {
    const std::string first = label(tie.step), second = label(step);
    switch (tie.kind) {
      case Tie::Kind::variable:
        return fmt::format("A dependence forbids it: {} must be done with {} before {} starts.", first,
                           tie.name.empty() ? "its result" : tie.name, second);
      case Tie::Kind::result:
        return fmt::format("A dependence may forbid it: {} {}, which later calls may need from their start.",
                           first, tie.name.empty() ? "returns a value" : "sets " + tie.name);
      case Tie::Kind::unseen:
        return fmt::format("A dependence may forbid it: what {} reads and writes is not known.", tie.name);
      case Tie::Kind::between:
        break;
    }
    return fmt::format("A dependence forbids it: {} must run after the first and before the second.", first);
  }

  // The lag that keeps every dependence, or what forbids joining.
  [[nodiscard]] std::pair<std::int64_t, std::string> joining(const Group& group, int step) const {
    if (const auto tie = ties_.between(steps_of(group), step)) return {0, in_words(*tie, step)};
    for (const int each : {group.front().step, step}) {
      if (const auto reason = why_open_ended(subject_, loop_of(each), depth_)) return {0, *reason};
    }
    std::optional<std::int64_t> lag;
    for (const Member& member : group) {
      for (const Site& earlier : sites_[member.step]) {
        for (const Site& later : sites_[step]) {
          const auto distances = dependence(earlier, later, depth_ + 1);
          if (!distances || carried_outside(*distances, depth_)) continue;
          if (std::abs(distances->back().value_or(INT32_MAX)) > longest_lag) {
            return {0,
                    fmt::format("A dependence forbids it: {} must be done with {} before {} starts, as they "
                                "go through it in different orders.",
                                label(member.step), subject_.array_name(later.access->array), label(step))};
          }
          lag = std::max(lag.value_or(INT32_MIN), member.lag - *distances->back());
        }
      }
    }
    return {lag.value_or(0), ""};
  }

  void merge_work(const Group& group, Loop& fused, Plan& plan) const {
    PlannedLoop& first = plan.loops[loop_of(group.front().step)];
    for (const Member& member : std::span(group).subspan(1)) {
      LoopWork& work = plan.loops[loop_of(member.step)].core->work;
      first.core->work.overlapping += work.overlapping;
      first.core->work.non_overlapping += work.non_overlapping;
      first.core->work.split_loads += work.split_loads;
      first.core->work.split_stores += work.split_stores;
      work.iterations = {};
    }
    change_accesses(fused.body, [&](Access& access) { access.account = first.site.account; });
  }

  // Also changes the work of its loops in the plan.
  [[nodiscard]] Loop fused(const Group& group, Plan& changed) const {
    Loop whole{.parallel = nest(group.front().step).parallel};
    std::int64_t trips = 0;
    for (const Member& member : group) {
      std::vector<Statement> body = nest(member.step).body;
      change_accesses(body, [&](Access& access) {
        access.offset -= member.lag * access.strides[depth_];
        auto& core = changed.loops[subject_.loop_of(access.account)].core;
        if (core && &member != &group.front())
          core->work.forks = core->work.barriers = core->work.reductions = 0;
      });
      std::ranges::move(body, std::back_inserter(whole.body));
      trips += nest(member.step).trips.value();
    }
    whole.trips = trips / std::ssize(group);
    if (is_single(group.front().step)) merge_work(group, whole, changed);
    return whole;
  }

  [[nodiscard]] std::vector<int> loops_in(const Repeats& repeats) const {
    std::vector<int> loops;
    for (const Group& group : repeats) {
      for (const Member& member : group) {
        for (const Site& site : sites_[member.step]) loops.push_back(subject_.loop_of(site.access->account));
      }
    }
    return loops;
  }

  // A fused loop takes the place of its last member. What stood between goes before it, unless it depends on
  // a member.
  [[nodiscard]] ChangeTrial trial_of(const Repeats& repeats) const {
    const std::vector<int> loops = loops_in(repeats);
    if (!subject_.could_matter(loops)) return {};
    Plan changed = subject_.plan;
    std::vector<std::vector<Statement>> places;
    places.reserve(body_.size());
    for (const Statement& statement : body_) places.push_back({statement});
    for (const Group& group : repeats) {
      for (const Member& member : group) places[member.step].clear();
      std::vector<Statement>& place = places[group.back().step];
      place.emplace_back(fused(group, changed));
      for (const int step : ties_.followers(steps_of(group)))
        std::ranges::move(std::exchange(places[step], {}), std::back_inserter(place));
    }
    std::vector<Statement> body;
    for (auto& place : places) std::ranges::move(place, std::back_inserter(body));
    subject_.body_in(changed, around_) = std::move(body);
    return subject_.trial(changed, loops);
  }

  [[nodiscard]] std::string effect_of(const ChangeTrial& trial) const {
    const Machine& machine = subject_.baseline.machine;
    for (int link = std::ssize(machine.caches) - 1; link >= 0; --link) {
      Bytes before, after;
      for (const int loop : subject_.running) {
        before += both_ways(subject_.predicted(loop).result->traffic[link]);
        after += both_ways(trial.predictions.one_core.loops[loop].result->traffic[link]);
      }
      if (after >= noticeably_less * before) continue;
      return fmt::format("What they share is then still in cache: {} carries {} instead of {}.",
                         machine.link_name(link), readable(after), readable(before));
    }
    return "The team then meets once instead of after each.";
  }

  // Lags also make up for loops that start at different rows, which is no dependence.
  [[nodiscard]] std::string lag_note(const Group& group) const {
    StepUses uses;
    for (const Member& member : group) uses.push_back(uses_[member.step]);
    for (const Handover& flow : handovers(uses)) {
      if (flow.next_pass) continue;
      const int from = group[flow.from].step, to = group[flow.to].step;
      std::int64_t least = INT32_MAX, most = INT32_MIN;
      for (const Site& store : sites_[from]) {
        for (const Site& load : sites_[to]) {
          const auto distances = store.access->array == flow.array && store.access->stores
                                     ? dependence(store, load, depth_ + 1)
                                     : std::nullopt;
          if (!distances || !distances->back()) continue;
          least = std::min(least, *distances->back());
          most = std::max(most, *distances->back());
        }
      }
      if (most <= least) continue;
      return fmt::format(
          " A dependence forbids simply merging the bodies: {} reads {} from {} iterations of {}, so it must "
          "run behind, and threads must repeat the edges of their chunks.",
          label(to), subject_.array_name(flow.array), most - least + 1, label(from));
    }
    return {};
  }

  [[nodiscard]] Proposal described(const Repeats& repeats, std::string reason) const {
    const Group& group = repeats.front();
    std::vector<std::string> labels;
    for (const Member& member : std::span(group).first(group.size() - 1))
      labels.push_back(label(member.step));
    constexpr std::size_t most_named = 4;
    const std::string last = label(group.back().step);
    const std::string members =
        group.size() > most_named
            ? fmt::format("the {} nests from {} to {}", group.size(), labels.front(), last)
            : fmt::format("{} and {}", joined(labels, ", "), last);
    const std::string action =
        fmt::format("Fuse {} into one {}loop{}.", members, is_single(group.front().step) ? "" : "outer ",
                    repeats.size() == 1 ? "" : fmt::format(", in all {} places", repeats.size()));
    return subject_.proposal(loop_of(group.front().step), action, std::move(reason), depth_);
  }

  const AdviceSubject& subject_;
  std::vector<const Loop*> around_;
  const std::vector<Statement>& body_;
  int depth_;
  StepUses uses_;
  std::vector<std::vector<Site>> sites_;  // By step.
  Ties ties_;
};

void propose_within(const AdviceSubject& subject, const std::vector<const Loop*>& around,
                    Findings& findings) {
  const auto& body = body_of(subject.nests(), around);
  if (std::ranges::count_if(body, is_loop) > 1) Sequence(subject, around).propose(findings);
  for (const Statement& statement : body) {
    const auto* loop = std::get_if<Loop>(&statement);
    if (loop == nullptr) continue;
    auto inside = around;
    inside.push_back(loop);
    propose_within(subject, inside, findings);
  }
}

void propose_fusion(const AdviceSubject& subject, Findings& findings) {
  if (subject.source_of(subject.running.front()) != nullptr) propose_within(subject, {}, findings);
}

}  // namespace

const AdviceKind kinds::fusion{"fusion", propose_fusion};

}  // namespace cyclecast
