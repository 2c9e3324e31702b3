#include "engine/cache/reach.hpp"

#include <algorithm>
#include <cmath>

namespace cyclecast {
namespace {

// Steps of a staircase, by how many staircases it stands in. A judgement of time against precision.
constexpr std::array stair_steps{8, 4, 2, 1};
constexpr int least_flat_part = 4;  // One in so many iterations; a shorter part is left to the stairs.
// Drawn addresses are kept this far from all others, until a whole sweep has spread them over their span.
constexpr double far_away = -0x1p40;

class Reach {
 public:
  Reach(const Outline& outline, const Reference& reference, const Counters& counters, int depth,
        LineGrid grid, std::vector<Region>& regions)
      : outline_(outline),
        reference_(reference),
        counters_(counters),
        from_(depth),
        grid_(grid),
        regions_(regions) {}

  void add() {
    double address = reference_.access.offset;
    for (int depth = 0; depth < from_; ++depth) address += stride(depth) * counters_[depth];
    if (const auto& scatter = reference_.access.scatter; scatter && from_ > reference_.sweep_depth) {
      address += far_away * ((2 * scatter->draw) + 1 + (counters_[std::min(from_ - 1, scatter->depth)] & 1));
    }
    descend(from_, address, 0);
  }

 private:
  struct Range {
    std::int64_t first = 0, end = 0;
  };

  [[nodiscard]] double stride(int depth) const { return reference_.access.strides[depth]; }
  [[nodiscard]] bool governs(int depth) const { return (reference_.governing >> depth & 1) != 0; }

  void descend(int depth, double address, int stairs) {
    if (depth == reference_.depth) return regions_.push_back(finished(address));
    const std::int64_t trips = outline_.loop_of(reference_, depth).trips.at(counters_);
    if (trips <= 0) return;
    if (!governs(depth)) return add_box(depth, {0, trips}, trips / 2, stride(depth), address, stairs);
    const Range flat = flat_part(depth, trips);
    if (flat.end - flat.first < 2) return add_stairs(depth, {0, trips}, address, stairs);
    add_box(depth, flat, (flat.first + flat.end) / 2, stride(depth), address, stairs);
    add_stairs(depth, {0, flat.first}, address, stairs);
    add_stairs(depth, {flat.end, trips}, address, stairs);
  }

  // Repeats the shape that the inner loops have at `sample` over the range.
  void add_box(int depth, Range range, std::int64_t sample, double step, double address, int stairs) {
    counters_[depth] = sample;
    axes_[depth] = {step, static_cast<double>(range.end - range.first)};
    descend(depth + 1, address + (stride(depth) * sample) - (step * (sample - range.first)), stairs);
  }

  void add_stairs(int depth, Range range, double address, int stairs) {
    const std::int64_t length = range.end - range.first;
    if (length <= 0) return;
    const auto steps =
        std::min<std::int64_t>(length, stair_steps[std::min<int>(stairs, stair_steps.size() - 1)]);
    const double step = length > steps ? upright_stride(depth, range.first + (length / 2)) : stride(depth);
    for (std::int64_t i = 0; i < steps; ++i) {
      const Range part{range.first + static_cast<std::int64_t>(1.0 * length * i / steps),
                       range.first + static_cast<std::int64_t>(1.0 * length * (i + 1) / steps)};
      std::int64_t sample = part.first + ((part.end - part.first - (i & 1)) / 2);
      // Shapes that stay in place lie within each other, so those at the ends matter most.
      if (step == 0 && steps > 1) sample = range.first + std::llround(1.0 * (length - 1) * i / (steps - 1));
      add_box(depth, part, sample, step, address, stairs + (steps > 1 ? 1 : 0));
    }
  }

  // The trips of the loops inside, each taken half way through those around it. Of a loop that changes
  // nothing, all that matters is whether it runs.
  [[nodiscard]] Counters shape_at(int depth, std::int64_t counter) const {
    Counters counters = counters_;
    Counters shape{};
    counters[depth] = counter;
    for (int inner = depth + 1; inner < reference_.depth; ++inner) {
      const std::int64_t trips = outline_.loop_of(reference_, inner).trips.at(counters);
      if (trips <= 0) break;
      counters[inner] = trips / 2;
      shape[inner] = stride(inner) != 0 || governs(inner) || reference_.access.scatter ? trips : 1;
    }
    return shape;
  }

  // The iterations around the middle one that have its shape.
  [[nodiscard]] Range flat_part(int depth, std::int64_t trips) const {
    const std::int64_t middle = (trips - 1) / 2;
    const Counters shape = shape_at(depth, middle);
    const auto farthest = [&](std::int64_t limit, int direction) {
      const auto same = [&](std::int64_t distance) {
        return shape_at(depth, middle + (direction * distance)) == shape;
      };
      if (limit == 0 || !same(1)) return std::int64_t{0};
      if (same(limit)) return limit;
      std::int64_t good = same(limit - 1) ? limit - 1 : 1;
      while (limit - good > 1) {
        const std::int64_t probe = good + ((limit - good) / 2);
        (same(probe) ? good : limit) = probe;
      }
      return good;
    };
    const Range flat{middle - farthest(middle, -1), middle + farthest(trips - 1 - middle, 1) + 1};
    return flat.end - flat.first > trips / least_flat_part ? flat : Range{};
  }

  // Whether a loop that shapes no other steps through the array by this much: it is then a row's length.
  [[nodiscard]] bool is_pitch(double step) const {
    return std::ranges::any_of(outline_.references, [&](const Reference& other) {
      if (other.access.array != reference_.access.array % outline_.arrays) return false;
      for (int depth = 0; depth < other.depth; ++depth) {
        const bool plain = (other.governing >> depth & 1) == 0;
        if (plain && std::abs(other.access.strides[depth]) == std::abs(step)) return true;
      }
      return false;
    });
  }

  // Where an inner loop starts on a diagonal and ends on a straight edge, the stride of that edge.
  [[nodiscard]] double upright_stride(int depth, std::int64_t counter) const {
    const Counters before = shape_at(depth, counter - 1);
    const Counters after = shape_at(depth, counter);
    double upright = stride(depth);
    for (int inner = depth + 1; inner < reference_.depth; ++inner) {
      const bool direct = (outline_.loop_of(reference_, inner).trips.counters() >> depth & 1) != 0;
      const double at_end = upright + (stride(inner) * (after[inner] - before[inner]));
      if (direct && std::abs(at_end) < std::abs(upright)) upright = at_end;
    }
    const bool nearly_same = std::abs(upright) > std::abs(stride(depth)) / 2;
    return upright != stride(depth) && nearly_same && is_pitch(stride(depth)) ? stride(depth) : upright;
  }

  [[nodiscard]] Region region_from(int depth, double address) const {
    return region_of(address, reference_.access.bytes,
                     std::span(axes_).subspan(depth, reference_.depth - depth), grid_);
  }

  [[nodiscard]] Region finished(double address) const {
    if (reference_.access.scatter && from_ <= reference_.access.scatter->depth) return drawn(address);
    Region region = region_from(from_, address);
    const double bytes = region.bytes();
    double chances = 1;
    for (int depth = from_; depth <= reference_.depth; ++depth) {
      const bool inside = depth == reference_.depth;
      const double share = inside ? reference_.access.share : outline_.loop_of(reference_, depth).share;
      if (share < 1) {
        const double per_line = std::max(1.0, chances * region_from(depth, address).bytes() / bytes);
        region.density *= 1 - std::pow(1 - share, per_line);
      }
      if (!inside) chances *= axes_[depth].count;
    }
    return region;
  }

  // As much of the span as the draws are expected to touch.
  [[nodiscard]] Region drawn(double address) const {
    const Scatter& scatter = *reference_.access.scatter;
    double draws = reference_.access.share;
    for (int depth = std::max(from_, reference_.sweep_depth); depth <= scatter.depth; ++depth) {
      draws *= axes_[depth].count * outline_.loop_of(reference_, depth).share;
    }
    const double each = region_from(scatter.depth + 1, address).bytes();
    const double span = std::max(scatter.span.value, each);
    const double in_order = std::min({1.0, draws / reference_.draws, scatter.locality * draws * each / span});
    const double covered = 1 - ((1 - in_order) * std::exp(-(1 - scatter.locality) * draws * each / span));
    const auto outside = std::span(axes_).subspan(from_, std::max(0, reference_.sweep_depth - from_));
    return region_of(address, std::max(1.0, (covered * span) - grid_.line + grid_.alignment), outside, grid_);
  }

  const Outline& outline_;
  const Reference& reference_;
  Counters counters_;
  int from_;
  LineGrid grid_;
  std::vector<Region>& regions_;
  std::array<Axis, max_nest_depth> axes_;
};

}  // namespace

void add_reach(const Outline& outline, const Reference& reference, const Counters& counters, int depth,
               LineGrid grid, std::vector<Region>& regions) {
  Reach(outline, reference, counters, depth, grid, regions).add();
}

double alignment_of(const Reference& reference, int depth, double line) {
  std::int64_t bits =
      static_cast<std::int64_t>(line) | (reference.access.scatter ? reference.access.bytes : 0);
  for (int i = 0; i < reference.depth; ++i) {
    const std::int64_t stride = reference.access.strides[i];
    if (i < depth || std::abs(stride) > line) bits |= stride;
  }
  return bits & -bits;
}

double lag_behind(const Access& leader, const Access& follower, int depth) {
  const double stride = follower.strides[depth];
  if (leader.strides != follower.strides || stride == 0) return 0;
  double gap = leader.offset - follower.offset;
  for (double above = INFINITY;;) {  // Inner loops with longer strides make up whole multiples of them.
    double longest = std::abs(stride);
    for (int inner = depth + 1; inner < max_nest_depth; ++inner) {
      const double other = std::abs(follower.strides[inner]);
      if (other < above) longest = std::max(longest, other);
    }
    if (longest == std::abs(stride)) return std::max(0.0, std::round(gap / stride));
    gap -= std::round(gap / longest) * longest;
    above = longest;
  }
}

}  // namespace cyclecast
