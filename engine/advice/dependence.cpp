#include "engine/advice/dependence.hpp"

#include <algorithm>
#include <cmath>
#include <map>

namespace cyclecast {
namespace {

struct Subscript {
  std::vector<int> first, second;  // The depths of the loops that move it, in each access.
  double reach = 0;                // In steps.
};
using Subscripts = std::map<std::int64_t, Subscript, std::greater<>>;  // By stride.

void add_subscripts(const Site& site, std::vector<int> Subscript::* side, Subscripts& subscripts) {
  const auto trips = usual_trips(site.loops);
  for (int depth = 0; depth < site.depth(); ++depth) {
    const std::int64_t stride = std::abs(site.access->strides[depth]);
    if (stride == 0 || site.loops[depth]->trips.constant() == 1) continue;
    (subscripts[stride].*side).push_back(depth);
    subscripts[stride].reach = std::max<double>(subscripts[stride].reach, trips[depth] - 1);
  }
}

// Whether each subscript stays within one step of the one before, as in an array of rows.
bool nested(const Subscripts& subscripts) {
  double room = INFINITY;
  for (const auto& [stride, subscript] : subscripts) {
    if (stride * subscript.reach >= room || 2.0 * stride > room) return false;
    room = stride;
  }
  return true;
}

// For each pair of sites, with the distances in the loops that enclose both.
std::optional<int> find_array(std::span<const Site> sites, int depth, const auto& forbids) {
  for (const Site& store : sites) {
    if (!store.access->stores) continue;
    for (const Site& other : sites) {
      const int shared = std::ranges::mismatch(store.loops, other.loops).in1 - store.loops.begin();
      const auto distances = shared > depth ? dependence(store, other, shared) : std::nullopt;
      if (distances && !carried_outside(*distances, depth) &&
          forbids(std::span(*distances).subspan(depth), store, other)) {
        return store.access->array;
      }
    }
  }
  return std::nullopt;
}

}  // namespace

std::optional<Distances> dependence(const Site& first, const Site& second, int levels) {
  const Access &a = *first.access, &b = *second.access;
  if (a.array != b.array || (!a.stores && !b.stores)) return std::nullopt;
  Distances distances(levels);
  Subscripts subscripts;
  add_subscripts(first, &Subscript::first, subscripts);
  add_subscripts(second, &Subscript::second, subscripts);
  if (a.scatter || b.scatter || a.approximate || b.approximate || !nested(subscripts)) return distances;

  std::int64_t gap = a.offset - b.offset;
  bool exact = true;  // A subscript that the two start differently may hide a step of the one before.
  for (const auto& [stride, subscript] : subscripts) {
    const std::int64_t steps = std::llround(1.0 * gap / stride);
    gap -= steps * stride;
    const int depth = subscript.first.empty() ? levels : subscript.first.front();
    const bool alike =
        subscript.first == subscript.second &&
        std::ranges::all_of(subscript.first, [&](int each) { return a.strides[each] == b.strides[each]; });
    exact = exact && (alike || 2 * (std::abs(steps) + 1) < subscript.reach || steps == 0);
    if (alike && subscript.first.size() == 1 && depth < levels)
      distances[depth] = a.strides[depth] < 0 ? -steps : steps;
  }
  if (gap >= b.bytes || -gap >= a.bytes) {
    return std::nullopt;  // Other members of a struct, or the other colour of a chessboard.
  }
  for (int depth = 0; depth < levels; ++depth) {
    if (first.loops[depth]->trips.constant() == 1 && second.loops[depth]->trips.constant() == 1)
      distances[depth] = 0;
  }
  return exact ? distances : Distances(levels);
}

bool carried_outside(const Distances& distances, int depth) {
  return std::ranges::any_of(std::span(distances).first(depth),
                             [](const auto& distance) { return distance.value_or(0) != 0; });
}

std::optional<int> array_against_reordering(std::span<const Site> sites, int depth) {
  return find_array(sites, depth, [](auto distances, const Site&, const Site&) {
    const auto unknown = std::ranges::count(distances, std::optional<std::int64_t>());
    const bool forwards =
        std::ranges::any_of(distances, [](const auto& each) { return each.value_or(0) > 0; });
    const bool backwards =
        std::ranges::any_of(distances, [](const auto& each) { return each.value_or(0) < 0; });
    return unknown + (forwards ? 1 : 0) + (backwards ? 1 : 0) > 1;
  });
}

std::optional<int> array_carried_by(std::span<const Site> sites, int depth) {
  return find_array(sites, depth, [](auto distances, const Site&, const Site& other) {
    return !other.access->stores && distances.front().value_or(1) > 0;
  });
}

std::optional<int> array_overwritten_early(std::span<const Site> sites, int depth) {
  return find_array(sites, depth, [](auto distances, const Site& store, const Site& other) {
    return &other > &store && distances.front().value_or(-1) < 0;
  });
}

std::optional<int> array_against_interleaving(std::span<const Site> sites, int depth) {
  return find_array(sites, depth, [](auto distances, const Site& store, const Site& other) {
    const auto& rows = distances.front();
    if (rows == 0) return false;
    if (distances.size() == 1) return store.loops != other.loops;
    if (!distances[1]) return true;
    if (!rows) return *distances[1] != 0;
    return *rows > 0 ? *distances[1] < -*rows : *distances[1] > -*rows;
  });
}

}  // namespace cyclecast
