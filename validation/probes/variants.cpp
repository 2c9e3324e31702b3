#include "validation/probes/variants.hpp"

#include <algorithm>

namespace cyclecast::probes {
namespace {

constexpr std::size_t most_variants = 16;

// Addresses in other arrays than the first call's would only blur the span of its indices.
void forget_addresses(Totals& totals) {
  for (Tally& tally : totals.tallies) {
    tally.lowest = Tally().lowest;
    tally.highest = Tally().highest;
  }
}

}  // namespace

void Readings::add(std::int64_t value) {
  sum += static_cast<double>(value);
  if (value == last) return;
  if (changes++ == 0) second = value;
  if (value == first) ++returns;
  last = value;
}

Variant* Variants::find(std::span<const Path> paths, std::span<const std::int64_t> values) {
  const auto found = std::ranges::find_if(variants_, [&](const Variant& variant) {
    for (std::size_t i = 0; i < paths.size() && !merged_; ++i) {
      if (paths[i].kind == Path::size && variant.readings[i].first != values[i]) return false;
    }
    return true;
  });
  return found == variants_.end() ? nullptr : &*found;
}

void Variants::merge(std::span<const Path> paths) {
  Variant& whole = variants_.front();
  for (Variant& other : std::span(variants_).subspan(1)) {
    whole.calls += other.calls;
    whole.began = std::min(whole.began, other.began);
    for (std::size_t i = 0; i < paths.size(); ++i) {
      Readings& readings = whole.readings[i];
      const double sum = readings.sum + other.readings[i].sum;
      readings.add(other.readings[i].first);
      readings.sum = sum;
    }
    forget_addresses(other.totals);
    whole.totals.add(other.totals);
  }
  variants_.resize(1);
  merged_ = true;
}

void Variants::add(std::span<const Path> paths, std::span<const std::int64_t> values, std::int64_t began,
                   Totals& totals) {
  Variant* variant = find(paths, values);
  if (variant == nullptr && variants_.size() == most_variants) {
    merge(paths);
    variant = &variants_.front();
  } else if (variant == nullptr) {
    variant = &variants_.emplace_back(Variant{.began = began});
    for (const std::int64_t value : values) variant->readings.push_back({value, value});
  }
  ++variant->calls;
  bool same_arrays = true;
  for (std::size_t i = 0; i < paths.size(); ++i) {
    variant->readings[i].add(values[i]);
    same_arrays &= paths[i].kind != Path::array || values[i] == variant->readings[i].first;
  }
  if (!same_arrays) forget_addresses(totals);
  variant->totals.add(totals);
}

}  // namespace cyclecast::probes
