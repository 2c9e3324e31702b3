#include "engine/cache/reuse.hpp"

#include <algorithm>
#include <cmath>

#include "engine/cache/reach.hpp"
#include "engine/cache/sampling.hpp"

namespace cyclecast {
namespace {

// Both are judgements, which tests/cache holds against the simulator.
constexpr double transposed_pace = 8;  // Two walks cross if one takes steps so much longer than the other.
constexpr double least_cycle_share = 0.25;  // Of a reference's lines: a smaller reuse does not set its cycle.

class ReuseFinder {
 public:
  ReuseFinder(const Outline& outline, Bytes line)
      : outline_(outline),
        line_(line.value),
        tallies_(outline.references.size()),
        runs_(outline.scopes.size()),
        alignments_(2 * outline.arrays) {
    found_.counts.resize(outline.scopes.size());
    found_.list.reserve(4 * tallies_.size());
    slots_.reserve(2 * tallies_.size());
    visits_.reserve(2 * tallies_.size());
    regions_.reserve(2 * tallies_.size());
  }

  Reuses find() && {
    found_.counts[0] = {1, 1};
    visit_body(0, 1, {.weight = 1, .followers = 1}, 0);
    return std::move(found_);
  }

 private:
  struct Tally {
    // By depth: the lines that are new in each iteration, summed over the latest run of that loop.
    std::array<double, max_nest_depth> novel{};
    Footprint cycle;  // What passes from one iteration to the next, in the outermost loop so far.
    double runs = 0, alignment = 0;  // Of its lines in the latest iteration of that loop.
  };

  // The latest run of a loop.
  struct Run {
    double trips = 0;
    Footprint iteration;  // The mean.
    std::size_t first_reuse = 0, end_reuse = 0;
  };

  // A reference in the iteration at hand or the one before. Steps number the statements of both.
  struct Slot {
    int reference = 0, array = 0, step = 0;
    int first_region = 0, end_region = 0;
    double bytes = 0;
    double lead = 0;   // Of references that share lines, the one with most comes to them first.
    double ahead = 0;  // Failing that, the one that is further along.
    double fresh = 0;  // Its bytes that no leader in its statement has.
  };

  // The slots of one array in one step.
  struct Visit {
    int step = 0, first = 0, end = 0;
    int end_of_array = 0;  // The visits before follow it, up to this one.
    Footprint counted;     // Its lines that no later step has touched so far.
    bool spent = false;    // There are none, so it has nothing left to hand on.

    [[nodiscard]] int size() const { return end - first; }
  };

  struct Body {
    const Scope& scope;
    double weight;  // How often it runs in the program.
    Sample sample;
    double trips;

    [[nodiscard]] int parts() const { return scope.parts.size(); }
    [[nodiscard]] const Part& part(int step) const { return scope.parts[step % parts()]; }
  };

  [[nodiscard]] const Reference& reference(const Slot& slot) const {
    return outline_.references[slot.reference];
  }
  [[nodiscard]] std::span<Slot> slots_of(const Visit& visit) {
    return std::span(slots_).subspan(visit.first, visit.size());
  }

  void visit_loop(int id, double weight, int sampled) {
    const Scope& scope = outline_.scopes[id];
    const std::int64_t trips = std::max<std::int64_t>(0, scope.loop->trips.at(counters_));
    const double share = scope.loop->share;
    found_.counts[id].entries += trips > 0 ? weight * share : 0;
    found_.counts[id].iterations += weight * share * trips;
    runs_[id] = {.trips = static_cast<double>(trips), .first_reuse = found_.list.size()};
    for (int i = scope.first; i < scope.end; ++i) tallies_[i].novel[scope.depth] = 0;
    if (!scope.innermost && trips > 0 && share > 0) {
      const Samples samples = sampler_.samples_of(outline_, id, counters_, trips, sampled);
      for (Sample sample : samples.all()) {
        counters_[scope.depth] = sample.counter;
        sample.weight *= share;
        visit_body(id, weight * sample.weight, sample, sampled + (samples.coarse ? 1 : 0));
      }
    }
    runs_[id].end_reuse = found_.list.size();
  }

  void visit_body(int id, double weight, const Sample& sample, int sampled) {
    const Body body{outline_.scopes[id], weight, sample, runs_[id].trips};
    for (const Part& part : body.scope.parts) {
      if (part.scope >= 0) visit_loop(part.scope, weight, sampled);
    }
    lay_out(body);
    const int parts = body.parts();
    unique_.assign(2 * parts, {});
    auto next = order_.begin();
    for (; next != order_.end() && visits_[*next].step < parts; ++next) {
      if (*next == 0 || visits_[*next - 1].end_of_array == *next || visits_[*next - 1].step >= parts) {
        measure(*next, parts);
      }
    }
    accumulate(parts - 1, parts);
    for (int step = parts; step < 2 * parts; ++step) {
      const auto first = next;
      inheritances_.clear();
      for (; next != order_.end() && visits_[*next].step == step; ++next) measure(*next, parts);
      std::swap(since_, since_before_);
      accumulate(step, parts);
      for (auto visit = first; visit != next; ++visit) close_loop(body, visits_[*visit], {first, next});
      for (auto visit = first; visit != next; ++visit) count_novel(body, visits_[*visit]);
      for (auto visit = first; visit != next && body.scope.depth < 0; ++visit)
        inherit_rest(visits_[*visit], parts);
      for (const auto& inheritance : inheritances_) add_inherited(body, inheritance);
    }
    for (const auto& [index, cycle] : cycles_) tallies_[index].cycle = cycle;
    cycles_.clear();
    if (parts > 0 && body.trips > 0) {
      runs_[id].iteration = runs_[id].iteration + since_[parts] * (sample.weight / body.trips);
    }
  }

  // Fills the slots and visits: by array, the latest step first.
  void lay_out(const Body& body) {
    const Scope& scope = body.scope;
    for (int i = scope.first; i < scope.end; ++i) alignments_[outline_.references[i].access.array] = line_;
    for (int i = scope.first; i < scope.end; ++i) {
      double& alignment = alignments_[outline_.references[i].access.array];
      alignment = std::min(alignment, alignment_of(outline_.references[i], scope.depth + 1, line_));
    }
    slots_.clear();
    regions_.clear();
    Counters before = counters_;
    if (scope.depth >= 0) --before[scope.depth];
    for (int step = body.sample.followers > 0 ? 0 : body.parts(); step < 2 * body.parts(); ++step) {
      for (int i = body.part(step).first; i < body.part(step).end; ++i) {
        add_slot(body, i, step, step < body.parts() ? before : counters_);
      }
    }
    std::ranges::sort(slots_, [](const Slot& a, const Slot& b) {
      return std::tie(a.array, b.step, b.lead, b.ahead, a.reference) <
             std::tie(b.array, a.step, a.lead, a.ahead, b.reference);
    });
    group_slots();
  }

  void add_slot(const Body& body, int index, int step, const Counters& counters) {
    const Reference& which = outline_.references[index];
    if (which.access.non_temporal) return;
    const int inside = body.scope.depth + 1;
    Slot slot{.reference = index, .array = which.access.array, .step = step};
    slot.first_region = regions_.size();
    add_reach(outline_, which, counters, inside, {line_, alignments_[slot.array]}, regions_);
    slot.end_region = regions_.size();
    for (int i = slot.first_region; i < slot.end_region; ++i) slot.bytes += regions_[i].bytes();
    if (slot.bytes <= 0) return;
    const int loop = body.part(step).scope;
    if (loop >= 0 && outline_.scopes[loop].innermost && step >= body.parts()) {
      tallies_[index].novel[inside] = novel_in_innermost(which, slot, runs_[loop].trips);
    } else if (loop >= 0 && !outline_.scopes[loop].innermost) {
      slot.lead = tallies_[index].novel[inside] / slot.bytes;
      slot.ahead = which.access.strides[inside] < 0 ? -which.access.offset : which.access.offset;
    }
    if (which.access.scatter) slot.lead = -1;
    slots_.push_back(slot);
  }

  [[nodiscard]] double novel_in_innermost(const Reference& which, const Slot& slot, double trips) const {
    const Access& access = which.access;
    if (!access.scatter || access.scatter->depth != which.depth - 1) return slot.bytes;
    const double each = access.bytes + line_ - alignment_of(which, which.depth, line_);
    return trips * outline_.loop_of(which, which.depth - 1).share * access.share * each;
  }

  void group_slots() {
    visits_.clear();
    for (int i = 0; i < slots_.size(); ++i) {
      if (i == 0 || slots_[i].array != slots_[i - 1].array || slots_[i].step != slots_[i - 1].step) {
        visits_.push_back({.step = slots_[i].step, .first = i});
      }
      visits_.back().end = i + 1;
    }
    order_.resize(visits_.size());
    for (int i = std::ssize(visits_) - 1; i >= 0; --i) {
      const bool last =
          i + 1 == visits_.size() || slots_[visits_[i + 1].first].array != slots_[visits_[i].first].array;
      visits_[i].end_of_array = last ? i + 1 : visits_[i + 1].end_of_array;
      order_[i] = i;
    }
    std::ranges::sort(order_, {}, [&](int visit) { return std::pair(visits_[visit].step, visit); });
  }

  // Lines of a slot that a slot of an earlier step was the latest to touch.
  struct Inheritance {
    int heir = 0, source = 0;
    double bytes = 0;
  };

  // Intersects a visit with those of up to one whole iteration before it.
  void measure(int index, int parts) {
    const Visit& now = visits_[index];
    unspent_.clear();
    owners_.clear();
    for (int each = index; each < now.end_of_array && visits_[each].step >= now.step - parts; ++each) {
      if (visits_[each].spent) continue;
      unspent_.push_back(each);
      for (int slot = visits_[each].first; slot < visits_[each].end; ++slot) owners_.push_back(slot);
      // The last to come to a line is the latest to touch it.
      if (each > index) std::reverse(owners_.end() - visits_[each].size(), owners_.end());
    }
    const int present = now.size();
    coverage_.start(present, owners_.size());
    for (int owner = 0; owner < std::ssize(owners_); ++owner) {
      const Slot& slot = slots_[owners_[owner]];
      for (int i = slot.first_region; i < slot.end_region; ++i) coverage_.add(regions_[i], owner);
    }
    coverage_.measure();
    for (int first_owner = 0; const int visit : unspent_) {
      recount(visits_[visit], first_owner);
      first_owner += visits_[visit].size();
    }
    for (int heir = 0; heir < present; ++heir) {
      slots_[owners_[heir]].fresh = coverage_.fresh(heir);
      for (int source = present; source < std::ssize(owners_); ++source) {
        const double bytes = coverage_.inherited(heir, source);
        if (bytes > 0) inheritances_.push_back({owners_[heir], owners_[source], bytes});
      }
    }
  }

  // Every pass takes the same branches. So a line that chance would have the pass before skip was touched
  // then too.
  void inherit_rest(const Visit& visit, int parts) {
    for (int heir = visit.first; heir < visit.end; ++heir) {
      const Slot& slot = slots_[heir];
      double rest = slot.fresh;
      for (const Inheritance& each : inheritances_) rest -= each.heir == heir ? each.bytes : 0;
      const auto before = std::ranges::find_if(slots_, [&](const Slot& other) {
        return other.reference == slot.reference && other.step == slot.step - parts;
      });
      if (rest > 1 && !reference(slot).access.scatter && before != slots_.end())
        inheritances_.push_back({heir, static_cast<int>(before - slots_.begin()), rest});
    }
  }

  void recount(Visit& visit, int first_owner) {
    constexpr double next_to_nothing = 1e-6;  // Bytes. Accesses under a branch never quite cover a line.
    Footprint lines;
    for (int owner = first_owner; owner < first_owner + visit.size(); ++owner)
      (reference(slots_[owners_[owner]]).common ? lines.common : lines.split) += coverage_.fresh(owner);
    visit.spent = lines.bytes() < next_to_nothing && first_owner > 0;
    if (reference(slots_[visit.first]).dirties) return;
    lines.squares = lines.bytes() * lines.bytes();
    Footprint& total = unique_[visit.step];
    total = {std::max(0.0, total.common - visit.counted.common) + lines.common,
             std::max(0.0, total.split - visit.counted.split) + lines.split,
             std::max(0.0, total.squares - visit.counted.squares) + lines.squares};
    visit.counted = lines;
  }

  // since_[k]: the footprint of the k steps that end with this one.
  void accumulate(int step, int parts) {
    since_.assign(parts + 2, {});
    for (int k = 1; k <= parts + 1; ++k)
      since_[k] = since_[k - 1] + (k <= step + 1 ? unique_[step + 1 - k] : Footprint{});
  }

  [[nodiscard]] bool draws_inside(const Reference& which, int depth) const {
    return which.access.scatter && which.sweep_depth < depth && depth <= which.access.scatter->depth;
  }

  void count_novel(const Body& body, const Visit& visit) {
    const int depth = body.scope.depth;
    if (depth < 0) return;
    for (const Slot& slot : slots_of(visit)) {
      tallies_[slot.reference].runs = slot.fresh / regions_[slot.first_region].run;
      tallies_[slot.reference].alignment = alignments_[slot.array];
      auto& novel = tallies_[slot.reference].novel;
      novel[depth] +=
          body.sample.weight * (draws_inside(reference(slot), depth + 1) ? novel[depth + 1] : slot.fresh);
    }
  }

  // The stride with which a statement works through a reference's lines; 0 if it touches them all throughout.
  [[nodiscard]] double pace(const Slot& slot, int from) const {
    const Reference& which = reference(slot);
    for (int depth = from; depth < which.depth; ++depth) {
      if (which.access.scatter && depth >= which.sweep_depth)
        return which.access.scatter->mostly_ordered() ? 1 : 0;
      if (runs_[which.scopes[depth]].trips > 1) return which.access.strides[depth];
    }
    return 1;
  }

  // What passes between the two touches: the steps in between, what follows the touch in the source's step
  // and what precedes it in the heir's. The lines at both ends of the array give the range.
  void place(Reuse& reuse, const Slot& source, const Slot& heir) const {
    const int apart = heir.step - source.step;
    const double from = pace(source, reuse.depth + 1);
    const double to = pace(heir, reuse.depth + 1);
    const Footprint all = since_[apart + 1];
    const auto passing = [&](bool rest_of_source, bool start_of_heir) {
      if (start_of_heir) return since_[apart + (rest_of_source ? 1 : 0)];
      if (rest_of_source) return since_before_[apart];
      const Footprint cycles = (from == 0 ? tallies_[source.reference].cycle : Footprint{}) +
                               (to == 0 ? tallies_[heir.reference].cycle : Footprint{});
      const Footprint between = since_before_[apart - 1] + cycles * 0.5;
      return between.bytes() < all.bytes() ? between : all;
    };
    reuse.least = passing(from > 0, to < 0);
    reuse.most = passing(from < 0, to > 0);
    const bool transposed = from != 0 && to != 0 &&
                            std::max(std::abs(from / to), std::abs(to / from)) > transposed_pace &&
                            std::min(std::abs(from), std::abs(to)) > 1;
    if (transposed) {  // On average three quarters of both steps pass.
      reuse.least = (passing(false, false) + all) * 0.5;
      reuse.most = all;
    }
    if (reuse.least.bytes() > reuse.most.bytes()) std::swap(reuse.least, reuse.most);
  }

  void add_inherited(const Body& body, const Inheritance& inheritance) {
    const Slot& heir = slots_[inheritance.heir];
    const Slot& source = slots_[inheritance.source];
    const int depth = body.scope.depth;
    const bool carried = source.step < body.parts();
    const double bytes = inheritance.bytes * (carried ? body.sample.followers : 1);
    Reuse reuse{.reference = heir.reference,
                .depth = depth,
                .carried = carried,
                .between_passes = body.scope.repeats,
                .bytes = bytes * body.weight};
    place(reuse, source, heir);
    const auto own = std::span(regions_).subspan(heir.first_region, heir.end_region - heir.first_region);
    const Region& largest = *std::ranges::max_element(own, {}, &Region::bytes);
    reuse.rows = largest.axes > 0 ? largest.axis[0] : Axis{};
    reuse.row_bytes = largest.run;
    if (carried && depth == reference(heir).parallel_depth) reuse.per_chunk = reuse.bytes / (body.trips - 1);
    found_.list.push_back(reuse);
    if (depth < 0) return;
    tallies_[heir.reference].novel[depth] -= bytes * body.sample.weight;
    if (carried && inheritance.bytes > heir.fresh * least_cycle_share)
      cycles_.emplace_back(heir.reference, reuse.most);
  }

  // Lines that were new in an iteration of a loop, but not new to the loop, come from iterations long past.
  void close_loop(const Body& body, const Visit& visit, std::span<const int> step_visits) {
    const int loop = body.part(visit.step).scope;
    if (loop < 0) return;
    const int depth = body.scope.depth + 1;
    close_draws(body, visit);
    double surplus = 0;
    double excess = 0;
    for (const Slot& slot : slots_of(visit)) {
      surplus += distant_bytes(slot, depth);
      excess += std::max(0.0, distant_bytes(slot, depth));
    }
    if (surplus < -1) retract(runs_[loop], slots_[visit.first].array, depth, -surplus * body.weight);
    if (surplus <= 1) return;
    const Run& run = runs_[loop];
    const Footprint per_iteration = novel_in_step(step_visits, depth) * (1 / run.trips);
    for (const Slot& slot : slots_of(visit)) {
      if (distant_bytes(slot, depth) <= 0) continue;
      Reuse reuse{.reference = slot.reference,
                  .depth = depth,
                  .carried = true,
                  .between_passes = outline_.scopes[loop].repeats,
                  .bytes = body.weight * distant_bytes(slot, depth) * surplus / excess,
                  .least = run.iteration,
                  .most = since_[1]};
      if (!outline_.scopes[loop].innermost) split_off_misaligned(reuse, slot, body.weight);
      double lag = least_lag(visit, slot, depth);
      if (lag < run.trips) {
        const Footprint passing = run.iteration + per_iteration * (lag - 1);
        if (passing.bytes() < reuse.most.bytes()) reuse.most = passing;
        reuse.least = reuse.most;
      } else {
        lag = run.trips / 2;
      }
      if (depth == reference(slot).parallel_depth) reuse.per_chunk = reuse.bytes * lag / (run.trips - lag);
      found_.list.push_back(reuse);
    }
  }

  // Inside a loop, a run's alignment is an average. Where the whole loop is known to start on a line, what
  // that overstates is reuse from one iteration to the next.
  void split_off_misaligned(Reuse& distant, const Slot& slot, double weight) {
    const Tally& tally = tallies_[slot.reference];
    Reuse near = distant;
    near.bytes = std::min(distant.bytes, weight * tally.runs * (alignments_[slot.array] - tally.alignment));
    if (near.bytes <= 0) return;
    near.most = near.least;
    distant.bytes -= near.bytes;
    found_.list.push_back(near);
  }

  [[nodiscard]] double distant_bytes(const Slot& slot, int depth) const {
    const Reference& which = reference(slot);
    if (which.access.scatter && which.sweep_depth <= depth && depth <= which.access.scatter->depth) return 0;
    return tallies_[slot.reference].novel[depth] - slot.fresh;
  }

  [[nodiscard]] double least_lag(const Visit& visit, const Slot& follower, int depth) {
    double least = INFINITY;
    for (const Slot& leader : slots_of(visit)) {
      const double lag = lag_behind(reference(leader).access, reference(follower).access, depth);
      if (lag > 0) least = std::min(least, lag);
    }
    return least;
  }

  [[nodiscard]] Footprint novel_in_step(std::span<const int> step_visits, int depth) {
    Footprint novel;
    for (const int visit : step_visits) {
      for (const Slot& slot : slots_of(visits_[visit])) {
        const double bytes = reference(slot).dirties ? 0 : tallies_[slot.reference].novel[depth];
        novel = novel + (reference(slot).common ? Footprint{bytes, 0, bytes * bytes}
                                                : Footprint{0, bytes, bytes * bytes});
      }
    }
    return novel;
  }

  // The loop has more distinct lines than its samples found to be new, so they found too much reuse.
  void retract(const Run& run, int array, int depth, double bytes) {
    const auto reuses = std::span(found_.list).subspan(run.first_reuse, run.end_reuse - run.first_reuse);
    const auto affected = [&](const Reuse& reuse) {
      return reuse.depth == depth && reuse.carried &&
             outline_.references[reuse.reference].access.array == array;
    };
    double total = 0;
    for (const Reuse& reuse : reuses) total += affected(reuse) ? reuse.bytes : 0;
    for (Reuse& reuse : reuses) {
      if (affected(reuse) && total > 0) reuse.bytes *= std::max(0.0, 1 - (bytes / total));
    }
  }

  // Random draws return to a line after an exponentially distributed time (Che's approximation). In z times
  // its mean, they touch 1 - e^-z of the span, and the rest of the loop goes on at its own pace.
  void close_draws(const Body& body, const Visit& visit) {
    constexpr std::array times{0.0, 0.0625, 0.125, 0.25, 0.5, 0.75, 1.0, 1.5, 2.0, 3.0, 4.0, 6.0};
    const int depth = body.scope.depth + 1;
    const auto random_bytes = [&](const Slot& slot) {
      const Reference& which = reference(slot);
      if (!which.access.scatter || which.sweep_depth != depth) return 0.0;
      return (1 - which.access.scatter->locality) * tallies_[slot.reference].novel[depth];
    };
    double all_random = 0;
    for (const Slot& slot : slots_of(visit)) all_random += random_bytes(slot);
    for (const Slot& slot : slots_of(visit)) {
      if (random_bytes(slot) <= 0) continue;
      const double span = reference(slot).access.scatter->span.value;
      const double in_order = tallies_[slot.reference].novel[depth] - random_bytes(slot);
      const double returns = random_bytes(slot) + std::min(in_order, slot.fresh) - slot.fresh;
      const double others = std::max(0.0, since_[1].bytes() - span);
      const auto passing = [&](double z) {
        const double bytes = (span * (1 - std::exp(-z))) + (others * std::min(1.0, z * span / all_random));
        return Footprint{.common = std::min(bytes, since_[1].bytes())};
      };
      tallies_[slot.reference].cycle = passing(1);
      for (std::size_t i = 1; i < times.size() && returns > 0; ++i) {
        const double chance = std::exp(-times[i - 1]) - (i + 1 < times.size() ? std::exp(-times[i]) : 0);
        const bool split = reference(slot).parallel_depth == depth;
        found_.list.push_back({.reference = slot.reference,
                               .depth = depth,
                               .carried = true,
                               .drawn = true,
                               .bytes = body.weight * chance * returns,
                               .per_chunk = split ? body.weight * chance * slot.fresh : 0,
                               .least = passing(times[i - 1]),
                               .most = passing(times[i])});
      }
    }
  }

  const Outline& outline_;
  double line_;
  Reuses found_;
  Sampler sampler_;
  Counters counters_{};
  std::vector<Tally> tallies_;  // By reference.
  std::vector<Run> runs_;       // By scope.

  // Of the body at hand; the loops inside it are finished by then.
  std::vector<double> alignments_;  // By array.
  std::vector<Region> regions_;
  std::vector<Slot> slots_;
  std::vector<Visit> visits_;
  std::vector<int> order_;         // The visits by step.
  std::vector<Footprint> unique_;  // By step: the sum of its visits' `counted`.
  std::vector<Footprint> since_, since_before_;
  std::vector<Inheritance> inheritances_;
  std::vector<std::pair<int, Footprint>> cycles_;
  std::vector<int> unspent_, owners_;  // The visits and slots that are being measured.
  Coverage coverage_;
};

}  // namespace

Reuses find_reuses(const Outline& outline, Bytes line) { return ReuseFinder(outline, line).find(); }

}  // namespace cyclecast
