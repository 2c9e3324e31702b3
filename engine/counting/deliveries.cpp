#include "engine/counting/deliveries.hpp"

#include <algorithm>
#include <utility>

namespace cyclecast::control {
namespace {

int outermost_loop(const Function& function, int block) {
  int loop = function.blocks[block].loop;
  while (function.loops[loop].parent > 0) loop = function.loops[loop].parent;
  return loop;
}

// By block: how many edges lie between it and the target. As many as there are blocks, if no way leads there.
std::vector<std::size_t> distances_to(const Function& function, int target) {
  std::vector distances(function.blocks.size(), function.blocks.size());
  distances[target] = 0;
  for (bool changed = true; std::exchange(changed, false);) {
    for (auto block = function.blocks.size(); block-- > 0;) {
      for (const Edge& edge : function.blocks[block].edges) {
        changed |= distances[edge.to] + 1 < distances[block];
        distances[block] = std::min(distances[block], distances[edge.to] + 1);
      }
    }
  }
  return distances;
}

}  // namespace

Deliveries::Deliveries(const Skeleton& skeleton, const Entry& entry)
    : skeleton_(skeleton), all_(entry.deliveries) {
  for (const Delivery& delivery : all_) {
    if (delivery.replaces_default) awaited_.push_back(&delivery);
  }
}

std::optional<Value> Deliveries::make(int frame, int site, LibraryCall& call) {
  std::optional<Value> result;
  for (const Delivery& delivery : all_) {
    if (delivery.frame != frame || delivery.site != site) continue;
    std::erase(awaited_, &delivery);
    if (delivery.argument < 0) {
      result = exactly(delivery.bits);
    } else {
      call.write_through(delivery.argument, delivery.offset, 8 * delivery.bytes, exactly(delivery.bits));
    }
  }
  return result;
}

std::optional<int> Deliveries::block_of(const Delivery& delivery, int frame) const {
  int holder = delivery.frame, site = delivery.site;
  for (; holder > frame; holder = skeleton_.frames[holder].caller) site = skeleton_.frames[holder].site;
  if (holder != frame || site < 0) return std::nullopt;
  return skeleton_.function_of(frame).calls[site].block;
}

std::optional<int> Deliveries::way(int frame, int block) const {
  const Function& function = skeleton_.function_of(frame);
  const std::vector<Edge>& edges = function.blocks[block].edges;
  for (const Delivery* delivery : awaited_) {
    const auto target = block_of(*delivery, frame);
    const int loop = outermost_loop(function, block);
    if (!target || (loop > 0 && loop != outermost_loop(function, *target))) continue;
    const auto distances = distances_to(function, *target);
    const auto [nearest, farthest] =
        std::ranges::minmax_element(edges, {}, [&](const Edge& edge) { return distances[edge.to]; });
    const auto leads_there = [&](const Edge& edge) { return distances[edge.to] < distances.size(); };
    // In a loop every way leads there, if only on a later trip.
    if (leads_there(*nearest) && (loop > 0 || !leads_there(*farthest))) return int(nearest - edges.begin());
  }
  return std::nullopt;
}

bool Deliveries::are_awaited_in(int frame, int loop) const {
  return std::ranges::any_of(awaited_, [&](const Delivery* delivery) {
    const auto target = block_of(*delivery, frame);
    return target && skeleton_.function_of(frame).holds(loop, *target);
  });
}

}  // namespace cyclecast::control
