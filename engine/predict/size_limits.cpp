#include "engine/predict/size_limits.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "engine/predict/data_notes.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

constexpr std::int64_t probe_step = 8, smallest_probe = 8, largest_probe = std::int64_t{1} << 30;

using NeedCurve = std::map<std::int64_t, Bytes>;  // By the value of a size.

// Through the four samples nearest to `above`, which is exact up to cubes.
Bytes interpolated(const NeedCurve& curve, NeedCurve::const_iterator above, std::int64_t value) {
  auto first = above, last = above;
  for (int i = 0; i < 2 && first != curve.begin(); ++i) --first;
  while (last != curve.end() && std::distance(first, last) < 4) ++last;
  while (first != curve.begin() && std::distance(first, last) < 4) --first;
  Bytes need;
  for (auto sample = first; sample != last; ++sample) {
    double weight = 1;
    for (auto other = first; other != last; ++other) {
      if (other == sample) continue;
      weight *= static_cast<double>(value - other->first) / static_cast<double>(sample->first - other->first);
    }
    need += weight * sample->second;
  }
  return need;
}

// The largest value at which the need fits `room`, if the samples lie on both sides of it.
std::optional<std::int64_t> largest_fitting(const NeedCurve& curve, Bytes room) {
  const auto above = std::ranges::find_if(curve, [&](const auto& sample) { return sample.second > room; });
  if (above == curve.begin() || above == curve.end()) return {};
  std::int64_t fits = std::prev(above)->first, overflows = above->first;
  while (overflows - fits > 1) {
    const std::int64_t middle = fits + (overflows - fits) / 2;
    (interpolated(curve, above, middle) <= room ? fits : overflows) = middle;
  }
  return fits;
}

// The needs of all the prediction's reuses as one size varies.
class SizeProbe {
 public:
  SizeProbe(Prediction& prediction, const Machine& machine, Conditions conditions, const Replan& replan,
            std::string size, std::int64_t value)
      : machine_(machine),
        conditions_(std::move(conditions)),
        replan_(replan),
        size_(std::move(size)),
        room_(room_per_core(machine, conditions_.team)),
        loops_(prediction.loops.size()) {
    conditions_.cache_model = CacheModel::analytic;
    for (std::size_t loop = 0; loop < loops_; ++loop) {
      auto& reuses = prediction.loops[loop].reuses;
      std::map<int, std::size_t> at_depth;
      for (DataReuse& reuse : reuses) {
        tracks_.push_back(
            {&reuse,
             loop,
             at_depth[reuse.depth]++,
             static_cast<std::size_t>(std::ranges::count(reuses, reuse.depth, &DataReuse::depth)),
             {{value, reuse.needed}}});
      }
    }
    for (auto at = value * probe_step; at <= largest_probe && sample(at) && any_fits_and_grows(at);) {
      at *= probe_step;
    }
    for (auto at = value; at > smallest_probe && any_overflows_and_shrinks(at);) {
      at = std::max(at / probe_step, smallest_probe);
      if (!sample(at)) break;
    }
  }

  void write_limits() const {
    for (const Track& track : tracks_) {
      for (std::size_t level = 0; level < room_.size(); ++level) {
        if (const auto largest = largest_fitting(track.curve, room_[level])) {
          track.reuse->caches[level].limits.push_back({size_, *largest});
        }
      }
    }
  }

 private:
  // At another size, a reuse is known by its place among those that the same loop carries.
  struct Track {
    DataReuse* reuse;
    std::size_t loop, rank, peers;
    NeedCurve curve;
  };

  bool sample(std::int64_t value) {
    conditions_.sizes[size_] = static_cast<double>(value);
    try {
      const Plan plan = replan_(conditions_);
      if (plan.loops.size() != loops_) return false;
      const auto conditions = PlanTraffic(plan, machine_, conditions_).layer_conditions();
      for (Track& track : tracks_) {
        std::vector<Bytes> needs;
        for (const LayerCondition& condition : conditions[track.loop]) {
          if (condition.depth == track.reuse->depth) needs.push_back(condition.needed);
        }
        if (needs.size() == track.peers) track.curve[value] = needs[track.rank];
      }
      return true;
    } catch (const InputError&) {  // The input does not take this value, so the curves end here.
      return false;
    } catch (const Unsupported&) {
      return false;
    }
  }

  static bool grows(Bytes smaller, Bytes larger) { return larger > smaller * 1.01; }

  [[nodiscard]] bool any_fits_and_grows(std::int64_t value) const {
    return std::ranges::any_of(tracks_, [&](const Track& track) {
      const auto last = track.curve.rbegin();
      const bool needs_more = last->second <= room_.back() || track.curve.size() < 4;
      return last->first == value && needs_more && grows(std::next(last)->second, last->second);
    });
  }

  [[nodiscard]] bool any_overflows_and_shrinks(std::int64_t value) const {
    return std::ranges::any_of(tracks_, [&](const Track& track) {
      const auto first = track.curve.begin();
      return first->first == value && first->second > room_.front() &&
             (track.curve.size() == 1 || grows(first->second, std::next(first)->second));
    });
  }

  const Machine& machine_;
  Conditions conditions_;
  const Replan& replan_;
  std::string size_;
  std::vector<Bytes> room_;
  std::size_t loops_;
  std::vector<Track> tracks_;
};

}  // namespace

void add_size_limits(Prediction& prediction, const Plan& plan, const Machine& machine,
                     const Conditions& conditions, const Replan& replan) {
  if (std::ranges::all_of(prediction.loops, [](const auto& loop) { return loop.reuses.empty(); })) return;
  for (const auto& [size, value] : plan.sizes) {
    const bool is_extent = value > 1 && value <= std::int64_t{1} << 40;
    if (is_extent) SizeProbe(prediction, machine, conditions, replan, size, value).write_limits();
  }
}

}  // namespace cyclecast
