#include "engine/predict/independence.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "engine/predict/diagnostics.hpp"
#include "engine/predict/extents.hpp"
#include "engine/predict/loop_shape.hpp"

namespace cyclecast {
namespace {

struct ElementUse {
  const SourceAccess* source = nullptr;
  Access form;
  int loop = 0;
};

// stride * (a whole number from low to high), with a stride above zero.
struct GapPart {
  double stride = 0, low = 0, high = 0;
};

void add_part(std::vector<GapPart>& parts, std::int64_t stride, double low, double high) {
  if (stride == 0) return;
  const GapPart part{std::abs(static_cast<double>(stride)), stride > 0 ? low : -high,
                     stride > 0 ? high : -low};
  const auto alike = std::ranges::find(parts, part.stride, &GapPart::stride);
  if (alike == parts.end()) return parts.push_back(part);
  alike->low += part.low;
  alike->high += part.high;
}

// Whether the parts, largest stride first, can sum to between `least` and `most`. True when tries run out.
bool can_sum_to(std::span<const GapPart> parts, double least, double most, int& tries_left) {
  if (parts.empty()) return least <= 0 && most >= 0;
  double rest_low = 0, rest_high = 0;
  for (const GapPart& part : parts.subspan(1)) {
    rest_low += part.stride * part.low;
    rest_high += part.stride * part.high;
  }
  const auto [stride, low, high] = parts.front();
  const double first = std::max(low, std::ceil((least - rest_high) / stride)),
               last = std::min(high, std::floor((most - rest_low) / stride));
  for (int step = 0; first + step <= last; ++step) {
    const double taken = stride * (first + step);
    if (--tries_left < 0) return true;
    if (can_sum_to(parts.subspan(1), least - taken, most - taken, tries_left)) return true;
  }
  return false;
}

class IndependenceTest {
 public:
  IndependenceTest(const BoundKernel& bound, int loop)
      : bound_(bound), loop_(bound.kernel.loops[loop]), depth_(loop_.depth) {
    add_uses(loop, true);
    if (!uses_.empty()) add_uses(loop, false);
  }

  Independence run(bool with_atomics) {
    Independence result{.reduces = loop_.reduces};
    for (const ElementUse& store : uses_) {
      if (!store.form.stores) break;
      const std::string& array = bound_.kernel.arrays[store.form.array].name;
      if (with_atomics && is_indexed(store) && store.source->accumulates) continue;
      if (is_indexed(store)) return {says::serial_indexed_store(loop_.position, loop_.position.line, array)};
      if (is_private(store)) continue;
      const bool is_reduction = is_reduced(store);
      result.reduces |= is_reduction;
      if (!is_reduction && std::ranges::any_of(uses_, [&](const auto& other) { return meet(store, other); }))
        return {says::serial_dependence(loop_.position, loop_.position.line, array)};
    }
    return result;
  }

 private:
  // Loads matter only in arrays that are stored to.
  void add_uses(int loop, bool stores) {
    if (!bound_.loops[loop].runs()) return;
    for (const SourceAccess& access : bound_.kernel.loops[loop].accesses) {
      const auto in_its_array = [&](const ElementUse& use) { return use.form.array == access.array; };
      if (access.stores == stores && (stores || std::ranges::any_of(uses_, in_its_array)) &&
          bound_.share_of(access.guard, loop) > 0)
        uses_.push_back({&access, affine_form(access, bound_, loop), loop});
    }
    for (const int inner : bound_.kernel.loops[loop].inner_loops) add_uses(inner, stores);
  }

  [[nodiscard]] bool is_indexed(const ElementUse& use) const {
    return use.source->index && use.source->index->depth >= depth_;
  }

  [[nodiscard]] bool is_scalar(const ElementUse& use) const {
    const auto moves = [](std::int64_t stride) { return stride != 0; };
    return !is_indexed(use) && std::ranges::none_of(std::span(use.form.strides).subspan(depth_), moves);
  }

  // A variable or a local array that each iteration sets before it reads it.
  [[nodiscard]] bool is_private(const ElementUse& store) const {
    const Array& array = bound_.kernel.arrays[store.form.array];
    const bool is_local = !array.home && array.row_table < 0;
    const auto is_set_first = [&](const ElementUse& use) {
      if (use.form.array != store.form.array) return true;
      const bool apart = !is_local && use.form.offset != store.form.offset;
      const bool is_later =
          use.form.stores || (use.source->order > store.source->order && store.source->guard == 0);
      return (is_local ? use.form.strides[depth_] == 0 : is_scalar(use)) && (apart || is_later);
    };
    const auto is_first_store = [&](const ElementUse& other) {
      return other.form.stores && other.form.array == store.form.array &&
             other.source->order < store.source->order &&
             (is_local || other.form.offset == store.form.offset) && is_private(other);
    };
    return std::ranges::all_of(uses_, is_set_first) || std::ranges::any_of(uses_, is_first_store);
  }

  // A variable in memory that is loaded only to be updated.
  [[nodiscard]] bool is_reduced(const ElementUse& store) const {
    if (!is_scalar(store)) return false;
    int unpaired_loads = 0;
    for (const ElementUse& use : uses_) {
      if (!meet(store, use)) continue;
      if (!is_scalar(use) || (use.form.stores && !use.source->accumulates)) return false;
      unpaired_loads += use.form.stores ? -1 : 1;
    }
    return unpaired_loads <= 0;
  }

  // The highest value of each counter round the access.
  [[nodiscard]] const std::vector<double>& last_counters(int loop) const {
    const auto [known, is_new] = last_counters_.try_emplace(loop, bound_.loops[loop].nest.size(), 0.0);
    if (!is_new) return known->second;
    for (const auto& corner : corners_of(bound_.loops[loop].nest)) {
      for (std::size_t depth = 0; depth < corner.size(); ++depth)
        known->second[depth] = std::max(known->second[depth], static_cast<double>(corner[depth]));
    }
    return known->second;
  }

  // In different iterations of the loop, and the same ones of those round it.
  [[nodiscard]] bool meet(const ElementUse& store, const ElementUse& other) const {
    constexpr int most_tries = 64;  // Rows that do not overlap need one or two for each dimension.
    const Access &a = store.form, &b = other.form;
    if (a.array != b.array) return false;
    const auto draw = [](const ElementUse& use) { return use.source->index ? use.source->index->draw : -1; };
    if (draw(store) != draw(other)) return true;

    const std::vector<double>&a_last = last_counters(store.loop), &b_last = last_counters(other.loop);
    std::vector<GapPart> parts;
    for (int depth = 0; depth <= depth_; ++depth)
      add_part(parts, a.strides[depth] - b.strides[depth], 0, a_last[depth]);
    for (int depth = depth_ + 1; depth < std::ssize(a_last); ++depth)
      add_part(parts, a.strides[depth], 0, a_last[depth]);
    for (int depth = depth_ + 1; depth < std::ssize(b_last); ++depth)
      add_part(parts, -b.strides[depth], 0, b_last[depth]);
    const auto gap = static_cast<double>(b.offset - a.offset);
    return std::ranges::any_of(std::array{-1, 1}, [&](int direction) {
      std::vector<GapPart> apart = parts;
      add_part(apart, direction * b.strides[depth_], 1, std::max(a_last[depth_], b_last[depth_]));
      std::ranges::sort(apart, std::greater(), &GapPart::stride);
      int tries_left = most_tries;
      return can_sum_to(apart, gap - a.bytes + 1, gap + b.bytes - 1, tries_left);
    });
  }

  const BoundKernel& bound_;
  const SourceLoop& loop_;
  int depth_;
  std::vector<ElementUse> uses_;                              // The stores come first.
  mutable std::map<int, std::vector<double>> last_counters_;  // By loop.
};

}  // namespace

Independence independence_of(const BoundKernel& bound, int loop, bool with_atomics) {
  const SourceLoop& source = bound.kernel.loops[loop];
  const Position& place = source.position;
  if (!source.carried_variable.empty())
    return {says::serial_dependence(place, place.line, source.carried_variable)};
  if (!source.trips || source.exits_early || source.has_mean_trips)
    return {says::serial_open_end(place, place.line)};
  return IndependenceTest(bound, loop).run(with_atomics);
}

}  // namespace cyclecast
