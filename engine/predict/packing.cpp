#include "engine/predict/packing.hpp"

#include <cmath>

#include "engine/predict/loop_shape.hpp"

namespace cyclecast {

// A stride is a whole number of bytes. So the mean is rounded up, and the access's share leaves out as many
// lines as that adds.
Access packed(Access always, const SourceAccess& source, const BoundKernel& bound, int loop, Bytes line) {
  const PackingIndex& index = *source.packing;
  const int depth = bound.kernel.loops[index.loop].depth;
  const Access never = affine_form({.address = index.resting}, bound, loop);
  const auto step = static_cast<double>(std::abs(always.strides[depth] - never.strides[depth]));
  // An element with lines of its own costs the same wherever it lies.
  if (step == 0 || (step >= line.value && index.guard != 0)) return always;
  const double moves = index.guard != 0
                           ? bound.share_of(index.guard, index.loop)
                           : choice_at(bound.data.branch, source.position).value_or(bound.data.assumed_odds);
  const double mean = moves * step;
  const double rounded = never.strides[depth] == 0 ? std::ceil(mean) : std::round(mean);
  Access access = always;
  for (int level = 0; level <= depth; ++level) {
    const auto added = static_cast<double>(always.strides[level] - never.strides[level]);
    access.strides[level] = never.strides[level] + std::llround(added * rounded / step);
  }
  if (never.strides[depth] == 0 && rounded > 0)
    access.share = 1 - std::pow(1 - (mean / rounded), std::min(1.0, rounded / line.value));
  return access;
}

}  // namespace cyclecast
