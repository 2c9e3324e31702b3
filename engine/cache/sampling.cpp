#include "engine/cache/sampling.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>

namespace cyclecast {
namespace {

// Judgements of time against precision: samples multiply from one level of a nest to the next.
constexpr std::array samples_by_nesting{Samples::most - 2, 6, 3, 2, 1};
constexpr int samples_of_shear = 3;

// Changes when the trips of a loop inside do, at the start, middle or end of the loops between.
double shape_inside(const Outline& outline, int id, Counters counters, std::int64_t counter) {
  double shape = 0;
  counters[outline.scopes[id].depth] = counter;
  for (const double place : {0.0, 0.5, 1.0}) {
    for (int inner = id + 1; inner < outline.scopes[id].end_scope; ++inner) {
      const Scope& scope = outline.scopes[inner];
      const std::int64_t trips = std::max<std::int64_t>(0, scope.loop->trips.at(counters));
      counters[scope.depth] = static_cast<std::int64_t>(place * std::max<std::int64_t>(0, trips - 1));
      shape += trips * (inner + (place * std::numbers::pi)) * inner;
    }
  }
  return shape;
}

}  // namespace

Samples Sampler::samples_of(const Outline& outline, int id, const Counters& counters, std::int64_t trips,
                            int sampled) {
  const Scope& scope = outline.scopes[id];
  Samples samples;
  const auto add = [&](std::int64_t counter, double weight) {
    samples.list[samples.size++] = {counter, weight, counter > 0 ? 1.0 : 0.0};
  };
  if (trips > 1 && !scope.reshapes && !scope.shears) {
    samples.list[samples.size++] = {1, static_cast<double>(trips), 1 - (1.0 / trips)};
    return samples;
  }
  add(0, 1);
  if (trips == 1) return samples;
  const auto shape = [&](std::int64_t counter) { return shape_inside(outline, id, counters, counter); };
  const bool flat =
      !scope.reshapes || (trips > 3 && shape(1) == shape(trips / 2) && shape(1) == shape(trips - 2));
  // The last iteration may be a short tile, which must not stand for others.
  const bool ends_apart = scope.reshapes && (flat || sampled == 0);
  const std::int64_t between = trips - (ends_apart ? 2 : 1);
  std::int64_t count = samples_by_nesting[std::min<int>(sampled, samples_by_nesting.size() - 1)];
  if (flat) count = std::min<std::int64_t>(count, scope.shears ? samples_of_shear : 1);
  count = std::min(count, between);
  samples.coarse = count > 1;
  phase_ = sampled == 0 ? 0.5 : std::fmod(phase_ + std::numbers::phi, 1);
  for (int i = 0; i < count; ++i) {
    const double width = static_cast<double>(between) / count;
    add(1 + std::min(between - 1, static_cast<std::int64_t>((i + phase_) * width)), width);
  }
  if (ends_apart) add(trips - 1, 1);
  return samples;
}

}  // namespace cyclecast
