#include "engine/predict/reuses.hpp"

#include <algorithm>
#include <map>

#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

// The probes span rows from one line of doubles to more than any cache holds, in about ten plans.
constexpr std::int64_t probe_step = 8, smallest_probe = 8, largest_probe = std::int64_t{1} << 30;
constexpr std::int64_t largest_extent = std::int64_t{1} << 40;  // A larger size is a seed or a mask.
constexpr int cubic_samples = 4;                                // They fix a cubic: the need of a 3D nest.
constexpr double least_growth = 1.01;  // A judgement: less per probe is the rounding to whole lines.

using NeedCurve = std::map<std::int64_t, Bytes>;  // By the value of a size.

// Through the samples nearest to `above`.
Bytes interpolated(const NeedCurve& curve, NeedCurve::const_iterator above, std::int64_t value) {
  auto first = above, last = above;
  for (int i = 0; i < cubic_samples / 2 && first != curve.begin(); ++i) --first;
  while (last != curve.end() && std::distance(first, last) < cubic_samples) ++last;
  while (first != curve.begin() && std::distance(first, last) < cubic_samples) --first;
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

// The needs of all reuses as one size varies. Refers to its arguments.
class SizeProbe {
 public:
  // At another size, a reuse is known by its rank among its peers: those that the same loop carries.
  struct Track {
    std::size_t loop, reuse;
    int depth;
    std::ptrdiff_t rank, peers;
    NeedCurve curve;
  };

  SizeProbe(const Reuses& reuses, const Planner& planner, const PlanTraffic& traffic, const std::string& size)
      : planner_(planner),
        machine_(traffic.machine),
        conditions_(unsimulated(traffic.conditions)),
        size_(size),
        room_(room_per_core(machine_, conditions_.team)) {
    const std::int64_t value = traffic.plan.sizes.at(size);
    for (std::size_t loop = 0; loop < reuses.size(); ++loop) {
      std::map<int, std::ptrdiff_t> at_depth;
      for (std::size_t i = 0; i < reuses[loop].size(); ++i) {
        const DataReuse& reuse = reuses[loop][i];
        const auto peers = std::ranges::count(reuses[loop], reuse.depth, &DataReuse::depth);
        tracks_.push_back({loop, i, reuse.depth, at_depth[reuse.depth]++, peers, {{value, reuse.needed}}});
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

  [[nodiscard]] const std::vector<Track>& tracks() const { return tracks_; }

 private:
  bool sample(std::int64_t value) {
    conditions_.sizes[size_] = static_cast<double>(value);
    try {
      const Plan plan = planner_.plan(machine_, conditions_);
      const auto conditions = PlanTraffic(plan, machine_, conditions_).layer_conditions();
      for (Track& track : tracks_) {
        std::vector<Bytes> needs;
        for (const LayerCondition& condition : conditions[track.loop]) {
          if (condition.depth == track.depth) needs.push_back(condition.needed);
        }
        if (std::ssize(needs) == track.peers) track.curve[value] = needs[track.rank];
      }
      return true;
    } catch (const InputError&) {  // The input does not take this value, so the curves end here.
      return false;
    } catch (const Unsupported&) {
      return false;
    }
  }

  static bool grows(Bytes smaller, Bytes larger) { return larger > smaller * least_growth; }

  [[nodiscard]] bool any_fits_and_grows(std::int64_t value) const {
    return std::ranges::any_of(tracks_, [&](const Track& track) {
      const auto last = track.curve.rbegin();
      const bool needs_more = last->second <= room_.back() || track.curve.size() < cubic_samples;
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

  const Planner& planner_;
  const Machine& machine_;
  Conditions conditions_;
  const std::string& size_;
  std::vector<Bytes> room_;
  std::vector<Track> tracks_;
};

}  // namespace

Reuses reuses_of(const Prediction& prediction, const PlanTraffic& traffic) {
  Reuses reuses(prediction.loops.size());
  if (!prediction.sized) return reuses;
  const std::vector<Bytes> room = room_per_core(traffic.machine, traffic.conditions.team);
  const auto conditions = traffic.layer_conditions();
  for (std::size_t i = 0; i < conditions.size(); ++i) {
    const LoopPrediction& loop = prediction.loops[i];
    if (!loop.runs()) continue;
    for (const LayerCondition& condition : conditions[i]) {
      const bool has_line = condition.depth >= 0 && condition.depth < std::ssize(loop.site.nest_lines);
      DataReuse reuse{.depth = condition.depth,
                      .line = has_line ? loop.site.nest_lines[condition.depth] : 0,
                      .needed = condition.needed,
                      .saved = condition.saved / loop.result->core.work.iterations};
      for (std::size_t level = 0; level < room.size(); ++level)
        reuse.caches.push_back({traffic.machine.level_name(level), condition.needed <= room[level]});
      reuses[i].push_back(std::move(reuse));
    }
  }
  return reuses;
}

Reuses with_size_limits(Reuses reuses, const Planner& planner, const PlanTraffic& traffic) {
  if (std::ranges::all_of(reuses, [](const auto& of_loop) { return of_loop.empty(); })) return reuses;
  const std::vector<Bytes> room = room_per_core(traffic.machine, traffic.conditions.team);
  for (const auto& [size, value] : traffic.plan.sizes) {
    if (value <= 1 || value > largest_extent) continue;
    const SizeProbe probe(reuses, planner, traffic, size);
    for (const SizeProbe::Track& track : probe.tracks()) {
      for (std::size_t level = 0; level < room.size(); ++level) {
        if (const auto largest = largest_fitting(track.curve, room[level]))
          reuses[track.loop][track.reuse].caches[level].limits.push_back({size, *largest});
      }
    }
  }
  return reuses;
}

}  // namespace cyclecast
