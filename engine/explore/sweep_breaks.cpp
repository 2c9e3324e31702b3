#include <algorithm>
#include <cmath>

#include "engine/explore/sweep.hpp"

namespace cyclecast {
namespace {

// At one value of the axis: the traffic per iteration that each cache would save if it were large enough.
struct LostReuse {
  double value = 0;
  std::vector<BytesPerIteration> lost;  // By cache, two each: within nests, and between them.
  BytesPerIteration all;                // With no cache at all.
};

class BreakSearch {
 public:
  explicit BreakSearch(const SweepSpace& space) : space_(space), axis_(space.axes().front()) {}

  std::vector<CacheBreak> breaks() {
    const auto [low, high] = std::ranges::minmax(axis_.values);
    const LostReuse first = probe(low), last = probe(high);
    search(first, last, 0);
    return std::move(breaks_);
  }

 private:
  [[nodiscard]] LostReuse probe(double value) const {
    SweepCase point = space_.at({value});
    point.conditions.cache_model = CacheModel::analytic;
    const Plan plan = point.planner->plan(*point.machine, point.conditions);
    const auto conditions = PlanTraffic(plan, *point.machine, point.conditions).layer_conditions();
    const std::vector<Bytes> room = room_per_core(*point.machine, point.conditions.team);
    Iterations iterations;
    for (const PlannedLoop& loop : plan.loops)
      iterations += loop.runs() ? loop.core->work.iterations : Iterations{};
    LostReuse result{value, std::vector<BytesPerIteration>(2 * room.size())};
    if (iterations.value <= 0) return result;
    for (const auto& of_loop : conditions) {
      for (const LayerCondition& condition : of_loop) {
        result.all += condition.saved / iterations;
        for (std::size_t cache = 0; cache < room.size() && condition.needed > room[cache]; ++cache) {
          result.lost[2 * cache + (condition.depth < 0 ? 1 : 0)] += condition.saved / iterations;
        }
      }
    }
    return result;
  }

  // A footprint is whole lines, so it may cross a cache's size back and forth.
  void add(CacheBreak found) {
    constexpr double same_break = 1.05;  // A judgement: closer marks would cover each other in a plot.
    const bool known = std::ranges::any_of(breaks_, [&](const CacheBreak& other) {
      return other.cache == found.cache && other.whole_data == found.whole_data &&
             found.value < same_break * other.value;
    });
    if (!known) breaks_.push_back(std::move(found));
  }

  // A loss that drifts with the size vanishes as the interval shrinks; a break stays.
  void search(const LostReuse& low, const LostReuse& high, int depth) {
    // Judgements: the least change in traffic that a plot shows, and one digit more than a report prints.
    constexpr double telling_share = 0.05, resolution = 1e-4;
    constexpr int deepest = 64;  // More halvings than a double has bits.
    std::vector<std::size_t> changed;
    for (std::size_t i = 0; i < low.lost.size(); ++i) {
      const BytesPerIteration change{std::abs((high.lost[i] - low.lost[i]).value)};
      if (change > telling_share * std::max(low.all, high.all)) changed.push_back(i);
    }
    if (changed.empty()) return;
    double middle = low.value > 0 ? std::sqrt(low.value * high.value) : (low.value + high.value) / 2;
    if (axis_.whole) middle = std::floor(middle + 0.5);
    const bool is_narrow = high.value - low.value <= (axis_.whole ? 1 : resolution * std::abs(high.value));
    if (is_narrow || depth == deepest) {
      const auto machine = space_.at({low.value}).machine;
      for (const std::size_t i : changed) add({low.value, machine->level_name(i / 2), i % 2 == 1});
      return;
    }
    if (axis_.whole) middle = std::clamp(middle, low.value + 1, high.value - 1);
    const LostReuse between = probe(middle);
    search(low, between, depth + 1);
    search(between, high, depth + 1);
  }

  const SweepSpace& space_;
  const SweepAxis& axis_;
  std::vector<CacheBreak> breaks_;
};

}  // namespace

std::vector<CacheBreak> find_breaks(const SweepSpace& space) {
  if (space.axes().size() != 1 || !space.axes().front().words.empty() || space.has_fixed_sizes()) return {};
  return BreakSearch(space).breaks();
}

}  // namespace cyclecast
