#include "engine/predict/lifting/rerolling.hpp"

#include <algorithm>
#include <optional>
#include <set>

namespace cyclecast {
namespace {

using Offsets = std::vector<std::int64_t>;

// The lowest of so many copies, if every element belongs to exactly one.
std::optional<Offsets> exact_first_copy(const Offsets& offsets, int copies, std::int64_t distance) {
  std::multiset left(offsets.begin(), offsets.end());
  Offsets first;
  while (!left.empty()) {
    first.push_back(*left.begin());
    for (int copy = 0; copy < copies; ++copy) {
      const auto found = left.find(first.back() + copy * distance);
      if (found == left.end()) return std::nullopt;
      left.erase(found);
    }
  }
  return first;
}

// The same if copies share elements, which a compiler then loads once.
std::optional<Offsets> shared_first_copy(const Offsets& offsets, int copies, std::int64_t distance) {
  const std::set all(offsets.begin(), offsets.end());
  std::set<std::int64_t> covered;
  Offsets first;
  for (const std::int64_t offset : all) {
    int copy = 0;
    while (copy < copies && all.contains(offset + copy * distance)) ++copy;
    if (copy < copies) continue;
    first.push_back(offset);
    while (copy-- > 0) covered.insert(offset + copy * distance);
  }
  return covered == all ? std::optional(first) : std::nullopt;
}

// Vectors that pick members out of records load some that they do not need.
Offsets folded(const Offsets& offsets, std::int64_t distance) {
  const std::int64_t lowest = std::ranges::min(offsets);
  std::set<std::int64_t> first;
  for (const std::int64_t offset : offsets) first.insert(lowest + (offset - lowest) % distance);
  return {first.begin(), first.end()};
}

std::optional<Offsets> first_copy(const ElementGroup& group, int depth, int copies, bool may_fold) {
  const std::int64_t step = std::abs(group.strides[depth]), distance = step / copies;
  if (step % copies != 0 || distance % std::max(group.bytes, group.record_bytes) != 0) return std::nullopt;
  if (auto first = exact_first_copy(group.offsets, copies, distance)) return first;
  if (auto first = shared_first_copy(group.offsets, copies, distance)) return first;
  return may_fold && !group.stores ? std::optional(folded(group.offsets, distance)) : std::nullopt;
}

}  // namespace

int reroll(std::vector<ElementGroup>& groups, int depth, bool is_innermost) {
  constexpr int most = 512;  // Eight vectors of bytes.
  const auto moves = [&](const ElementGroup& group) { return group.strides[depth] != 0; };
  std::ptrdiff_t fewest = most;
  for (const ElementGroup& group : groups)
    fewest = moves(group) ? std::min(fewest, std::ssize(group.offsets)) : fewest;
  for (auto copies = int(fewest); copies > 1; --copies) {
    const auto divides = [&](bool may_fold) {
      return [=](const ElementGroup& group) {
        return moves(group) && first_copy(group, depth, copies, may_fold);
      };
    };
    if (std::ranges::count_if(groups, divides(is_innermost)) < std::ranges::count_if(groups, moves) ||
        std::ranges::none_of(groups, divides(false)))
      continue;
    for (ElementGroup& group : groups) {
      if (!moves(group)) continue;
      group.offsets = *first_copy(group, depth, copies, true);
      group.strides[depth] /= copies;
      // Going down, the first iteration is the highest.
      for (std::int64_t& offset : group.offsets)
        offset -= std::min<std::int64_t>(0, group.strides[depth]) * (copies - 1);
    }
    return copies;
  }
  return 1;
}

}  // namespace cyclecast
