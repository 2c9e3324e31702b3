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
    for (auto& [calls, region] : reached) regions.emplace_back(calls.size(), std::move(region));
  }
  std::ranges::stable_sort(
      regions, {}, [](const auto& each) { return std::pair(-std::ssize(each.second.loops), each.first); });
  std::vector<OffloadRegion> sorted;
  sorted.reserve(regions.size());
  for (auto& [depth, region] : regions) sorted.push_back(std::move(region));
  return sorted;
}

Passes passes_of(const OffloadDirective& directive, const BoundKernel& bound) {
  const auto& loops = bound.kernel.loops;
  std::map<InlineChain, Passes> reached;  // By the calls that lead to its function.
  const auto condition_after = [&](int line) { return directive.condition_line > line; };
  for (int index = 0; index < std::ssize(loops); ++index) {
    const SourceLoop& loop = loops[index];
    const auto calls = calls_to(loop, directive.file, directive.function);
    if (!calls) continue;
    // Outer loops come first, so the last that holds it is the innermost.
    Passes& passes = reached
                         .try_emplace(*calls, loop.parent < 0 ? 1 : bound.loops[loop.parent].iterations,
                                      condition_after(0))
                         .first->second;
    if (loop.context == *calls && LineRange{loop.first.line, loop.last.line}.holds(directive.lines.first))
      passes = {bound.loops[index].iterations, condition_after(loop.first.line)};
  }
  Passes all;
  for (const auto& [calls, passes] : reached) all = {all.times + passes.times, passes.is_conditional};
  return all;
}

}  // namespace cyclecast
