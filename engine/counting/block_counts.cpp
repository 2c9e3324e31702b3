#include "engine/counting/block_counts.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <limits>
#include <utility>

#include "engine/counting/closed_form.hpp"
#include "engine/counting/deliveries.hpp"
#include "engine/counting/services.hpp"
#include "engine/counting/tight_loop.hpp"
#include "engine/counting/watcher.hpp"

namespace cyclecast::control {
namespace {

// Trips sampled of a loop whose trips differ. It halves for each such loop round it, which bounds the
// product.
constexpr int widest_sample = 24, narrowest_sample = 3;
// A counter that doubles or halves ends its loop within this many trips.
constexpr std::uint64_t most_single_trips = 70;
constexpr std::uint64_t most_trips = std::uint64_t{1} << 62;
constexpr double most_followed_blocks = 20e6;  // A few seconds.
constexpr double values_per_block = 64;        // Copying this many takes as long as following a block.

constexpr std::size_t longest_journal = 4096;
constexpr int returned = std::numeric_limits<int>::max();  // As a block: out of the function.

// One entry into a loop, or into a function's body.
struct Visit {
  int frame = 0, loop = 0;
  std::uint64_t trip = 0;
  Exits exits;
  std::optional<double> tests_left;  // Of data, until one ends it.
  bool must_leave = false, stands_in = false;
};

// Where one trip led.
struct Trip {
  Arrivals again, out;
  std::uint64_t ways = 0;  // A hash of all that its branches compared, but for the loop's own exits.
  double data_tests = 0;
};

class Counter {
 public:
  Counter(const Skeleton& skeleton, const Entry& entry, Guide& guide)
      : skeleton_(skeleton),
        entry_(entry),
        guide_(guide),
        memory_(skeleton, entry),
        deliveries_(skeleton, entry),
        counts_{std::vector<double>(skeleton.blocks), std::vector<double>(skeleton.edges),
                std::vector<double>(skeleton.calls),  std::vector<double>(skeleton.calls),
                std::vector<bool>(skeleton.blocks),   std::vector<bool>(skeleton.loops)} {}

  BlockCounts run() {
    State state = memory_.entered(entry_);
    follow_function(0, 1, state);
    counts_.gave_up = followed_ > entry_.effort * most_followed_blocks;
    return std::move(counts_);
  }

 private:
  void note(std::uint64_t value) { ways_ = (ways_ ^ value) * 0x9e3779b97f4a7c15 + 1; }

  void count(double& counter, double times) {
    counter += times;
    if (depth_ > 0 && journal_.size() < longest_journal) journal_.emplace_back(&counter, times);
  }

  // Counts what the journal has between two of its lengths so many times more.
  void repeat(std::size_t from, std::size_t to, double times) {
    for (std::size_t entry = from; entry < to; ++entry)
      count(*journal_[entry].first, journal_[entry].second * times);
  }

  // Null in a trip that only probes.
  [[nodiscard]] Watcher* watcher() const { return scale_ > 0 ? entry_.watcher : nullptr; }

  [[nodiscard]] double times_of(const Arrivals& arrivals) const {
    double weight = 0;
    for (const Arrival& arrival : arrivals) weight += arrival.weight;
    return scale_ * weight;
  }

  void arrive(Arrivals& arrivals, Arrival arrival) const {
    const auto met = entry_.walk == Walk::counted
                         ? arrivals.end()
                         : std::ranges::find(arrivals, arrival.block, &Arrival::block);
    if (met == arrivals.end()) return add(arrivals, std::move(arrival));
    if (entry_.walk == Walk::survey_last) *met = std::move(arrival);
  }

  // False if it never returns.
  bool follow_function(int frame, double weight, State& state) {
    Visit visit{frame};
    Trip trip = follow_trip(visit, {{0, weight, state}});
    note(trip.ways);
    if (!trip.out.empty()) state = std::move(trip.out.front().state);
    return !trip.out.empty();
  }

  Trip follow_trip(Visit& visit, Arrivals pending) {
    const Function& function = skeleton_.function_of(visit.frame);
    const std::uint64_t outer_ways = std::exchange(ways_, 0);
    Trip trip;
    int from = 0;
    const auto route = [&](Arrival next) {
      const bool stays = next.block != returned && function.holds(visit.loop, next.block);
      arrive(!stays ? trip.out : next.block <= from ? trip.again : pending, std::move(next));
    };
    while (!pending.empty()) {
      from = pending.back().block;
      int inner = function.whole(function.blocks[from].loop);
      if (inner == visit.loop) {
        Arrival arrival = std::move(pending.back());
        pending.pop_back();
        if (execute(visit.frame, arrival)) branch(visit, trip, std::move(arrival), route);
        continue;
      }
      while (function.whole(function.loops[inner].parent) != visit.loop)
        inner = function.whole(function.loops[inner].parent);
      from = function.loops[inner].head;
      const auto entering = std::ranges::stable_partition(
          pending, [&](const Arrival& arrival) { return !function.holds(inner, arrival.block); });
      Arrivals entries(std::make_move_iterator(entering.begin()), std::make_move_iterator(entering.end()));
      pending.erase(entering.begin(), entering.end());
      for (Arrival& next : follow_loop(visit.frame, inner, std::move(entries))) route(std::move(next));
    }
    trip.ways = std::exchange(ways_, outer_ways);
    return trip;
  }

  bool execute(int frame, Arrival& arrival) {
    followed_ += 1 + double(arrival.state.size()) / values_per_block;
    count(counts_.blocks[skeleton_.frames[frame].first_block + arrival.block], scale_ * arrival.weight);
    for (const Effect& effect : skeleton_.function_of(frame).blocks[arrival.block].effects) {
      if (effect.op == Op::call) {
        if (!call(frame, effect, arrival)) return false;
      } else if (entry_.watcher == nullptr) {
        memory_.apply(effect, arrival.state, depth_ > 0);
      } else {
        apply_watched(frame, effect, arrival);
      }
    }
    return true;
  }

  void apply_watched(int frame, const Effect& effect, Arrival& arrival) {
    const Value base = arrival.state[effect.a], operand = value_of(effect.operand, arrival.state);
    memory_.apply(effect, arrival.state, depth_ > 0);
    if (watcher() == nullptr) return;
    if (effect.op == Op::load || effect.op == Op::look_up)
      watcher()->loads(frame, arrival.block, effect, operand, arrival.state[effect.target]);
    if (effect.op != Op::observe) return;
    const Value constant = exactly(effect.operand.constant);
    watcher()->touches(frame, effect.target,
                       {computed(Op::add, 64, base, operand), computed(Op::add, 64, base, constant),
                        operand.is_known() ? operand : constant});
  }

  // The frame that a call through this address reaches: one whose address a frame on the way here took.
  [[nodiscard]] std::optional<int> frame_at(int frame, Value address) const {
    for (; frame >= 0 && address.is_known(); frame = skeleton_.frames[frame].caller) {
      for (const int callee : skeleton_.frames[frame].callees) {
        const bool is_open = std::ranges::count(open_frames_, callee) > 0;
        if (skeleton_.function_of(callee).address == address.bits && !is_open) return callee;
      }
    }
    return std::nullopt;
  }

  bool enter(int callee, bool tail, Arrival& arrival, bool as_team = false) {
    if (watcher() != nullptr) watcher()->calls(callee, as_team);
    const Value stack = arrival.state[slot::stack_pointer];
    const std::uint64_t pushed = tail ? 0 : skeleton_.convention.return_address_bytes;
    arrival.state[slot::stack_pointer] = computed(Op::add, 64, stack, exactly(0 - pushed));
    open_frames_.push_back(callee);
    const bool returns = follow_function(callee, arrival.weight, arrival.state);
    open_frames_.pop_back();
    arrival.state[slot::stack_pointer] = stack;
    return returns;
  }

  bool call(int frame, const Effect& effect, Arrival& arrival) {
    const Frame& caller = skeleton_.frames[frame];
    const CallSite& site = skeleton_.function_of(frame).calls[effect.target];
    const auto direct = std::ranges::find(caller.callees, effect.target,
                                          [&](int callee) { return skeleton_.frames[callee].site; });
    const auto callee = direct != caller.callees.end() ? *direct : frame_at(frame, arrival.state[effect.a]);
    if (callee) return enter(*callee, site.tail, arrival);

    count(counts_.unfollowed_calls[caller.first_call + effect.target], scale_ * arrival.weight);
    LibraryCall library(skeleton_.convention, memory_, arrival.state, site.tail, depth_ > 0);
    if (site.service == Service::fill || site.service == Service::copy) {
      const Value bytes = site.in_place ? value_of(effect.operand, arrival.state) : library.argument(2);
      // A longer one is the distance between two pointers that were taken for different arrays.
      const bool is_a_length = bytes.is_known() && bytes.bits < region_bytes / 2;
      count(counts_.call_bytes[caller.first_call + effect.target],
            is_a_length ? scale_ * arrival.weight * double(bytes.bits) : NAN);
      note(bytes.bits);
      if (watcher() != nullptr)
        watcher()->copies(frame, effect.target, library.argument(0),
                          site.service == Service::copy ? library.argument(1) : Value{}, bytes);
    }
    if (site.service == Service::allocate) {
      const Value bytes =
          site.callee == "malloc" || site.callee.starts_with("_Zn") ? library.argument(0) : Value{};
      counts_.largest_block =
          std::max(counts_.largest_block, bytes.is_known() ? double(bytes.bits) : INFINITY);
    }
    if (site.in_place) return true;
    const auto delivered = deliveries_.make(frame, effect.target, library);
    library.serve(site, caller.first_call + effect.target, entry_.team, [&](Value address) {
      if (const auto outlined = frame_at(frame, address)) enter(*outlined, false, arrival, true);
    });
    if (delivered) arrival.state[skeleton_.convention.results.front()] = *delivered;
    return true;
  }

  // Of the two edges of a block, the one that leaves the loop, if just one does.
  [[nodiscard]] static std::optional<int> exit_of(const Function& function, int loop, const Block& block) {
    if (block.edges.size() != 2) return std::nullopt;
    const bool first_stays = function.holds(loop, block.edges[0].to);
    if (first_stays == function.holds(loop, block.edges[1].to)) return std::nullopt;
    return first_stays ? 1 : 0;
  }

  template <class Route>
  void branch(Visit& visit, Trip& trip, Arrival arrival, const Route& route) {
    const Frame& frame = skeleton_.frames[visit.frame];
    const Function& function = skeleton_.functions[frame.function];
    const int index = arrival.block;
    const Block& block = function.blocks[index];
    const auto take = [&](int edge, double share, State state) {
      count(counts_.edges[frame.first_edge + block.first_edge + edge], scale_ * arrival.weight * share);
      route({block.edges[edge].to, arrival.weight * share, std::move(state)});
    };
    if (block.edges.empty())
      return block.returns ? route({returned, arrival.weight, std::move(arrival.state)}) : void();
    if (block.edges.size() == 1) return take(0, 1, std::move(arrival.state));

    if (entry_.walk != Walk::counted) {
      entry_.watcher->compares(visit.frame, index, comparison_in(arrival.state, block.flags));
      for (int edge = 0; edge < std::ssize(block.edges); ++edge) take(edge, 1, arrival.state);
      return;
    }
    const auto exit = exit_of(function, visit.loop, block);
    if (exit && visit.must_leave) return take(*exit, 1, std::move(arrival.state));
    const Comparison comparison = comparison_in(arrival.state, block.flags);
    if (const auto passes = comparison.passes(block.test)) {
      // Where an arm ends, the trips that follow begin elsewhere.
      if (exit || exit_of(function, block.loop, block))
        visit.exits.observe(index, visit.trip, comparison, block.test);
      if (!exit) {
        // Addresses in different arrays never meet, however they move.
        constexpr auto far = std::int64_t(region_bytes / 4);
        note(std::clamp(comparison.gap(block.test).value_or(0), -far, far) * 2 + int(*passes));
      }
      return take(*passes ? 0 : 1, 1, std::move(arrival.state));
    }
    if (const auto way = deliveries_.way(visit.frame, index)) return take(*way, 1, std::move(arrival.state));
    counts_.on_data[frame.first_block + index] = true;
    std::vector<double> shares = guide_.shares(visit.frame, index);
    if (exit) {
      // An arm that goes on in a copy of the loop is taken when it is due, so that the counter stays known.
      if (shares[*exit] > 0 && !visit.tests_left && !visit.stands_in)
        visit.tests_left = std::round(1 / shares[*exit]);
      const bool leaves_one_loop =
          function.holds(function.whole(function.loops[visit.loop].parent), block.edges[*exit].to);
      shares[*exit] = leaves_one_loop ? test_data(visit, trip) : 0;
      shares[1 - *exit] = 1 - shares[*exit];
    }
    for (int edge = 0; edge < std::ssize(shares); ++edge) {
      if (shares[edge] > 0) take(edge, shares[edge], arrival.state);
    }
  }

  // The share that leaves at this test.
  static double test_data(Visit& visit, Trip& trip) {
    ++trip.data_tests;
    return visit.tests_left ? std::clamp(1 - (*visit.tests_left -= 1), 0.0, 1.0) : 0;
  }

  // A trip that stands for so many, or for none if it only probes. Where it leads is dropped.
  Trip follow_stand_in(const Visit& visit, Arrivals arrivals, double trips, std::uint64_t number = 0) {
    Visit own{.frame = visit.frame, .loop = visit.loop, .stands_in = true};
    const double outer_scale = std::exchange(scale_, scale_ * trips);
    if (watcher() != nullptr) watcher()->begins(number, times_of(arrivals));
    Trip trip = follow_trip(own, std::move(arrivals));
    scale_ = outer_scale;
    return trip;
  }

  // For an exit test that is not linear, such as i * i < n: the trips before the one that leaves.
  std::optional<std::uint64_t> trips_by_bisection(const Visit& visit, const Progression& progression) {
    const auto leaves = [&](std::uint64_t trips) {
      return follow_stand_in(visit, progression.ahead(trips), 0).again.empty();
    };
    std::uint64_t stays = 0, gone = 1;
    for (; !leaves(gone); gone *= 2) {
      if (gone >= most_trips) return std::nullopt;
      stays = gone;
    }
    while (gone - stays > 1) {
      const std::uint64_t middle = stays + (gone - stays) / 2;
      (leaves(middle) ? gone : stays) = middle;
    }
    return stays;
  }

  // How many trips, from the coming one on, are sure to repeat the loop. Empty if nothing tells yet.
  std::optional<std::uint64_t> sure_trips(const Visit& visit, const Progression& progression,
                                          double data_tests) {
    std::optional<std::uint64_t> trips;
    if (const auto meeting = visit.exits.first_meeting(visit.trip)) trips = *meeting - visit.trip;
    if (visit.tests_left && data_tests > 0) {
      const auto until_found = std::uint64_t(std::max(0.0, std::floor(*visit.tests_left / data_tests) - 1));
      trips = std::min(trips.value_or(until_found), until_found);
    }
    return !trips && visit.trip >= most_single_trips ? trips_by_bisection(visit, progression) : trips;
  }

  void follow_sample(const Visit& visit, const Progression& progression, std::uint64_t trips, bool alike) {
    const Sample sample = alike ? Sample{trips / 2} : Sample::of(trips, sample_);
    const int outer_sample =
        alike ? sample_ : std::exchange(sample_, std::max(narrowest_sample, sample_ / 2));
    for (std::uint64_t index = 0; index < sample.size; ++index) {
      const std::uint64_t ahead = sample.first + index * sample.distance;
      note(follow_stand_in(visit, progression.ahead(ahead), double(trips) / double(sample.size),
                           visit.trip - 1 - trips + ahead)
               .ways);
    }
    sample_ = outer_sample;
  }

  // If it is one, `current` becomes where it leads.
  bool follow_if_tight(int number, int loop, Arrivals& current) {
    const Frame& frame = skeleton_.frames[number];
    const Function& function = skeleton_.functions[frame.function];
    Arrival& arrival = current.front();
    const Block& block = function.blocks[arrival.block];
    const auto exit = exit_of(function, loop, block);
    if (entry_.watcher != nullptr || current.size() > 1 || !exit ||
        block.edges[1 - *exit].to != arrival.block)
      return false;
    const auto trips = follow_tight_loop(block, 1 - *exit, memory_, arrival.state);
    if (!trips) return false;
    const double entries = scale_ * arrival.weight;
    count(counts_.blocks[frame.first_block + arrival.block], entries * double(*trips));
    count(counts_.edges[frame.first_edge + block.first_edge + 1 - *exit], entries * double(*trips - 1));
    count(counts_.edges[frame.first_edge + block.first_edge + *exit], entries);
    note(*trips);
    arrival.block = block.edges[*exit].to;
    return true;
  }

  Arrivals follow_loop(int frame, int loop, Arrivals current) {
    if (follow_if_tight(frame, loop, current)) return current;
    Visit visit{.frame = frame, .loop = loop, .tests_left = guide_.tests_until_exit(frame, loop)};
    if (std::ssize(progressions_) == depth_) progressions_.emplace_back();
    Progression& progression = progressions_[depth_];
    progression.restart();
    Arrivals out;
    std::array<std::uint64_t, 2> recent_ways{};
    double data_tests = 0;
    const int outer_sample = sample_;
    std::size_t last_trip = 0;  // Where it starts in the journal.
    const auto step = [&] {
      last_trip = journal_.size();
      if (watcher() != nullptr) watcher()->begins(visit.trip, times_of(current));
      Trip trip = follow_trip(visit, std::move(current));
      for (Arrival& arrival : trip.out) arrive(out, std::move(arrival));
      current = std::move(trip.again);
      recent_ways = {recent_ways[1], trip.ways};
      data_tests = trip.data_tests;
      note(trip.ways);
      ++visit.trip;
    };
    ++depth_;
    if (watcher() != nullptr) watcher()->enters(frame, loop, times_of(current));
    while (!current.empty()) {
      if (entry_.walk != Walk::counted) {
        step();
        if (visit.trip == 2 || followed_ > entry_.effort * most_followed_blocks) break;
        continue;
      }
      progression.add(current);
      const auto trips = progression.is_ready() ? sure_trips(visit, progression, data_tests) : 0;
      const bool has_no_end = visit.exits.empty() && !deliveries_.are_awaited_in(frame, loop);
      const bool hopeless = !trips && (has_no_end || visit.trip >= most_single_trips);
      if (hopeless || followed_ > entry_.effort * most_followed_blocks) {
        counts_.uncounted[skeleton_.frames[frame].first_loop + loop] = visit.must_leave = true;
        step();
        break;
      }
      const bool seem_alike = recent_ways[0] == recent_ways[1];
      const bool few = trips <= (seem_alike ? 2 : 2 * outer_sample) ||
                       (!seem_alike && trips <= most_single_trips && progression.loses_values());
      if (few) {
        if (!seem_alike && progression.is_ready()) sample_ = std::max(narrowest_sample, outer_sample / 2);
        step();
        continue;
      }
      const std::size_t model_trip = last_trip;
      const bool can_repeat =
          data_tests == 0 && entry_.watcher == nullptr && journal_.size() < longest_journal;
      // The trip after the skipped ones comes first, as a witness that they are alike.
      current = progression.ahead(*trips);
      visit.trip += *trips;
      if (visit.tests_left) *visit.tests_left -= double(*trips) * data_tests;
      step();
      if (const bool alike = seem_alike && recent_ways[0] == recent_ways[1]; alike && can_repeat) {
        repeat(model_trip, last_trip, double(*trips));
      } else {
        follow_sample(visit, progression, *trips, alike);
      }
      progression.restart();
    }
    if (--depth_ == 0) journal_.clear();
    if (watcher() != nullptr) watcher()->leaves(visit.trip);
    sample_ = outer_sample;
    note(visit.trip);
    return out;
  }

  const Skeleton& skeleton_;
  const Entry& entry_;
  Guide& guide_;
  Memory memory_;
  Deliveries deliveries_;
  BlockCounts counts_;
  std::vector<int> open_frames_;
  std::vector<std::pair<double*, double>> journal_;  // What the open loops have counted so far.
  std::deque<Progression> progressions_;             // By depth; each keeps its memory for the next loop.
  double scale_ = 1;  // The trips that the one being followed stands for, in all loops round it.
  std::uint64_t ways_ = 0;
  double followed_ = 0;
  int depth_ = 0, sample_ = widest_sample;
};

}  // namespace

BlockCounts count_blocks(const Skeleton& skeleton, const Entry& entry, Guide& guide) {
  return Counter(skeleton, entry, guide).run();
}

}  // namespace cyclecast::control
