#include "engine/predict/device/regions.hpp"

#include <algorithm>

namespace cyclecast {
namespace {

const Position& start_of(const SourceLoop& loop) { return loop.first.line > 0 ? loop.first : loop.position; }

// If the loop lies within these lines, or a call there leads to it: the calls that lead to those lines.
std::optional<InlineChain> calls_to(const SourceLoop& loop, const std::string& file, const LineRange& lines) {
  InlineChain path = loop.context;
  path.insert(path.begin(), start_of(loop));
  const auto inside = std::ranges::find_if(
      path, [&](const Position& each) { return each.file == file && lines.holds(each.line); });
  return inside == path.end() ? std::nullopt : std::optional(InlineChain(inside + 1, path.end()));
}

bool has_open_sizes(const Guard& guard, const SizeValues& sizes) {
  std::set<std::string> open;
  for (const Route& route : guard) route.when.bound(sizes).collect_sizes(open);
  return !open.empty();
}

}  // namespace

bool precedes(const OffloadDirective& directive, const SourceLoop& loop) {
  return start_of(loop).file == directive.file &&
         LineRange{directive.lines.first, directive.statement_line}.holds(start_of(loop).line);
}

std::vector<OffloadRegion> regions_of(const BoundKernel& bound) {
  const auto& loops = bound.kernel.loops;
  std::vector<std::pair<std::size_t, OffloadRegion>> regions;  // With the calls that lead to each.
  for (const OffloadDirective& directive : bound.kernel.offloads) {
    std::map<InlineChain, OffloadRegion> reached;
    for (int index = 0; directive.holds_data && index < std::ssize(loops); ++index) {
      const auto calls = calls_to(loops[index], directive.file, directive.lines);
      if (!calls) continue;
      OffloadRegion& region = reached.try_emplace(*calls, &directive).first->second;
      if (!region.loops.contains(loops[index].parent))
        region.entries = std::max(region.entries, bound.loops[index].entries);
      region.loops.insert(index);
    }
    for (const DirectiveVisit& visit : bound.kernel.directive_visits) {
      if (&bound.kernel.offloads[visit.directive] == &directive && reached.contains(visit.context))
        reached.at(visit.context).visit = &visit;
    }
    for (auto& [calls, region] : reached) regions.emplace_back(calls.size(), std::move(region));
  }
  std::ranges::stable_sort(
      regions, {}, [](const auto& each) { return std::pair(-std::ssize(each.second.loops), each.first); });
  std::vector<OffloadRegion> sorted;
  sorted.reserve(regions.size());
  for (auto& [depth, region] : regions) sorted.push_back(std::move(region));
  return sorted;
}

Passes passes_of(const DirectiveVisit& visit, const BoundKernel& bound) {
  const OffloadDirective& directive = bound.kernel.offloads[visit.directive];
  const auto& loops = bound.kernel.loops;
  // Outer loops come first, so the last that holds it is the innermost.
  for (int index = int(loops.size()) - 1; !visit.is_exact && index >= 0; --index) {
    const SourceLoop& loop = loops[index];
    if (loop.context == visit.context && loop.first.file == directive.file &&
        (loop.first.line == directive.loop_line ||
         LineRange{loop.first.line, loop.last.line}.holds(directive.lines.first)))
      return {bound.loops[index].iterations, directive.condition_line > loop.first.line};
  }
  const double calls = visit.loop < 0 ? 1 : bound.loops[visit.loop].iterations;
  if (calls == 0) return {};
  const bool is_open = !visit.guard || has_open_sizes(*visit.guard, bound.sizes);
  const double share = is_open ? bound.data.assumed_odds : bound.share_of(*visit.guard, visit.loop);
  const auto rests_on_data = [&](const Route& route) {
    return !route.outcomes.empty() && route.when.bound(bound.sizes).constant() != 0;
  };
  const bool is_assumed = is_open || (share < 1 && std::ranges::any_of(*visit.guard, rests_on_data));
  if (is_assumed && directive.condition_share && !directive.has_if_clause) return {calls, true};
  return {calls * share, visit.is_exact ? directive.has_if_clause : directive.condition_line > 0,
          is_assumed ? std::optional(share) : std::nullopt};
}

}  // namespace cyclecast
