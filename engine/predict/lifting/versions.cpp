#include "engine/predict/lifting/versions.hpp"

#include <algorithm>
#include <cmath>
#include <functional>

namespace cyclecast {
namespace {

class Joiner {
 public:
  Joiner(const BinaryFunction& function, const MachineCode& code, Sightings& seen)
      : function_(function), skeleton_(function.emitted.skeleton), code_(code), seen_(seen) {}

  std::vector<JoinedLoop> run() {
    for (const SeenAccess& access : seen_.accesses) tallies_[access.loop].accesses.push_back(&access);
    for (int frame = 0; frame < std::ssize(skeleton_.frames); ++frame) {
      for (int block = 0; block < std::ssize(skeleton_.function_of(frame).blocks); ++block)
        tally(frame, block);
    }
    for (auto& [number, loop] : seen_.loops) {
      if (loop.copy != nullptr) count_copy(number, loop);
      if (loop.trips != 0 && loop.depth < max_nest_depth) tallies_[loop.parent].inner.push_back(number);
    }
    add_inner_loops(-1, -1);
    return std::move(joined_);
  }

 private:
  struct Tally {
    std::vector<const SeenAccess*> accesses;
    std::vector<int> inner;
    double flops = 0, most_work = 0;  // The latter: runs of the busiest block that works.
    bool ends_on_data = false;
  };

  void tally(int frame, int index) {
    const control::Function& function = skeleton_.function_of(frame);
    const control::Block& block = function.blocks[index];
    const int number = skeleton_.frames[frame].first_block + index;
    const double runs = seen_.counts.blocks[number];
    if (runs == 0) return;
    Tally& own = tallies_[loop_of_block(skeleton_, seen_, frame, index)];
    own.flops += runs * function_.emitted.blocks[number].flops;
    if (function_.emitted.blocks[number].work > 0) own.most_work = std::max(own.most_work, runs);
    const auto leaves = [&](const control::Edge& edge) {
      return !function.holds(function.whole(block.loop), edge.to);
    };
    const bool is_retry = function_.loops[skeleton_.frames[frame].first_loop + block.loop].is_retry;
    own.ends_on_data |= seen_.counts.on_data[number] && !is_retry && std::ranges::any_of(block.edges, leaves);
  }

  void count_copy(int number, SeenLoop& loop) const {
    loop.entries = seen_.counts.unfollowed_calls[number - skeleton_.loops];
    loop.trips = seen_.counts.call_bytes[number - skeleton_.loops] / sizeof(double);
  }

  JoinedLoop alone(int number, int parent) {
    const SeenLoop& loop = seen_.loops.at(number);
    Tally& own = tallies_[number];
    JoinedLoop joined{.parent = parent,
                      .main = number,
                      .versions = {number},
                      .entries = loop.entries,
                      .is_innermost = own.inner.empty(),
                      .ends_on_data = own.ends_on_data};
    joined.is_uncounted =
        loop.copy != nullptr ? std::isnan(loop.trips) : bool(seen_.counts.uncounted[number]);
    double busiest = own.most_work;
    for (const int inner : own.inner) busiest = std::max(busiest, seen_.loops.at(inner).entries);
    joined.tests_first = busiest > 0 && std::abs(loop.trips - loop.entries - busiest) < 1e-6 * busiest;
    const double trips = joined.tests_first ? busiest : loop.trips;
    if (joined.is_innermost) joined.body = body_of(seen_, own.accesses, {function_, code_, number, trips});
    joined.iterations = trips * joined.body.iterations;
    joined.flops = own.flops / joined.iterations;
    return joined;
  }

  // The loop that an earlier one hands its iterations on to starts where that one stopped.
  [[nodiscard]] bool continues(const JoinedLoop& later, const JoinedLoop& earlier) {
    const SeenLoop &own = seen_.loops.at(later.main), &other = seen_.loops.at(earlier.main);
    if (!later.is_innermost || !earlier.is_innermost || own.listed != other.listed || own.copy != nullptr ||
        other.copy != nullptr)
      return false;
    const auto& accesses = tallies_[later.main].accesses;
    const bool has_addresses = std::ranges::any_of(accesses, [](const SeenAccess* each) {
      return each->known > 0 && each->operand.motion != Motion::fixed;
    });
    if (!has_addresses) return later.body.iterations != earlier.body.iterations;
    return std::ranges::any_of(accesses,
                               [&](const SeenAccess* each) { return goes_on_from(*each, earlier); });
  }

  static bool goes_on_from(const SeenAccess& access, const JoinedLoop& loop) {
    return access.continues && std::ranges::count(loop.versions, *access.continues) > 0;
  }

  void join(JoinedLoop& whole, JoinedLoop part) const {
    if (part.iterations > seen_.loops.at(whole.main).trips * whole.body.iterations) std::swap(whole, part);
    whole.versions.insert(whole.versions.end(), part.versions.begin(), part.versions.end());
    whole.entries = std::max(whole.entries, part.entries);
    whole.iterations += part.iterations;
    whole.ends_on_data |= part.ends_on_data;
    whole.is_uncounted |= part.is_uncounted;
  }

  // Takes the blocks of the loop round it that go on with its iterations.
  void add_straight_remainders(JoinedLoop& loop, Tally& round) const {
    const auto moves = [&](const ElementGroup& group) {
      return group.strides[seen_.loops.at(loop.main).depth] != 0;
    };
    const auto lead = std::ranges::max_element(loop.body.groups, {}, [&](const ElementGroup& group) {
      return std::pair(moves(group), group.stores);
    });
    if (lead == loop.body.groups.end() || !moves(*lead)) return;
    const auto is_lead = [&](const SeenAccess& access) {
      return access.array == lead->array && (lead->stores ? access.operand.stores : access.operand.loads);
    };
    double own_bytes = 0, more_bytes = 0;
    for (const SeenAccess* access : tallies_.at(loop.main).accesses) {
      if (is_lead(*access) && access->block >= 0)
        own_bytes += access->operand.bytes * seen_.counts.blocks[access->block];
    }
    for (const SeenAccess* access : round.accesses) {
      if (!is_lead(*access) || !goes_on_from(*access, loop)) continue;
      loop.straight_blocks.insert(access->block);
      more_bytes += access->operand.bytes * seen_.counts.blocks[access->block];
    }
    if (own_bytes == 0) return;
    loop.iterations += more_bytes / own_bytes * seen_.loops.at(loop.main).trips * loop.body.iterations;
    std::erase_if(round.accesses, [&](const SeenAccess* access) {
      return loop.straight_blocks.contains(access->block) &&
             (goes_on_from(*access, loop) || !access->operand.stores);
    });
    for (const int block : loop.straight_blocks)
      round.flops -= seen_.counts.blocks[block] * function_.emitted.blocks[block].flops;
  }

  // A compiler may have fused the inner loops of several outer iterations.
  void unjam(JoinedLoop& outer, JoinedLoop& inner) const {
    if (!inner.body.indexed.empty() || !outer.body.indexed.empty()) return;
    const int depth = seen_.loops.at(outer.main).depth;
    const auto rests = [&](const ElementGroup& group) { return group.strides[depth + 1] == 0; };
    std::vector<ElementGroup> moving;
    std::ranges::remove_copy_if(inner.body.groups, std::back_inserter(moving), rests);
    const int copies = reroll(moving, depth, false);
    if (copies == 1) return;
    std::erase_if(inner.body.groups, std::not_fn(rests));
    for (LoopBody* body : {&inner.body, &outer.body}) {
      for (ElementGroup& group : body->groups) {
        if (std::vector own{group}; reroll(own, depth, false) == copies) {
          group = std::move(own.front());
        } else {
          group.strides[depth] /= copies;
          group.share /= copies;
        }
      }
    }
    inner.body.groups.insert(inner.body.groups.end(), moving.begin(), moving.end());
    outer.body.iterations = copies;
    outer.iterations *= copies;
    inner.entries *= copies;
    inner.iterations *= copies;
    inner.flops /= copies;
  }

  void add_inner_loops(int number, int index) {
    Tally& own = tallies_[number];
    std::ranges::sort(own.inner, {}, [&](int inner) { return seen_.loops.at(inner).order; });
    std::vector<JoinedLoop> inner;
    for (const int each : own.inner) {
      JoinedLoop loop = alone(each, index);
      // A remainder that the first rows need, and not the last, is seen before its main loop.
      const auto whole = std::ranges::find_if(
          inner, [&](const JoinedLoop& other) { return continues(loop, other) || continues(other, loop); });
      whole == inner.end() ? inner.push_back(std::move(loop)) : join(*whole, std::move(loop));
    }
    for (JoinedLoop& loop : inner) add_straight_remainders(loop, own);
    if (index >= 0 && !inner.empty()) {
      JoinedLoop& outer = joined_[index];
      outer.body = body_of(seen_, own.accesses, {function_, code_, number, outer.iterations, false});
      if (inner.size() == 1 && inner.front().is_innermost) unjam(outer, inner.front());
      outer.flops = std::max(0.0, own.flops) / outer.iterations;
    }
    for (JoinedLoop& loop : inner) {
      const int main = loop.main;
      joined_.push_back(std::move(loop));
      add_inner_loops(main, int(joined_.size()) - 1);
    }
  }

  const BinaryFunction& function_;
  const control::Skeleton& skeleton_;
  const MachineCode& code_;
  Sightings& seen_;
  std::map<int, Tally> tallies_;  // By SeenLoop, and -1 for what lies outside them.
  std::vector<JoinedLoop> joined_;
};

}  // namespace

std::vector<JoinedLoop> joined_loops(const BinaryFunction& function, const MachineCode& code,
                                     Sightings& seen) {
  return Joiner(function, code, seen).run();
}

int loop_of_block(const control::Skeleton& skeleton, const Sightings& seen, int frame, int block) {
  const control::Function& function = skeleton.function_of(frame);
  for (int loop = function.blocks[block].loop; loop > 0; loop = function.loops[loop].parent) {
    if (seen.loops.contains(skeleton.frames[frame].first_loop + loop))
      return skeleton.frames[frame].first_loop + loop;
  }
  return seen.loop_round.contains(frame) ? seen.loop_round.at(frame) : -1;
}

}  // namespace cyclecast
