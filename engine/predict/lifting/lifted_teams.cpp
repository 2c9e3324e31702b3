#include "engine/predict/lifting/lifted_teams.hpp"

#include <algorithm>

#include "engine/predict/threading.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

void add_barriers(ParallelRegion& region, const Kernel& kernel, const Emitted& emitted, const Sightings& seen,
                  int frame) {
  const control::Frame& own = emitted.skeleton.frames[frame];
  const auto& calls = emitted.skeleton.function_of(frame).calls;
  for (int site = 0; site < std::ssize(calls); ++site) {
    const std::string& callee = calls[site].callee;
    const bool waits = callee == "GOMP_barrier" || callee == "GOMP_loop_end" || callee == "__kmpc_barrier";
    const bool reduces = starts_with_any(callee, {"__kmpc_reduce", "GOMP_atomic_start"});
    if ((!waits && !reduces) || seen.counts.unfollowed_calls[own.first_call + site] == 0) continue;
    const int owner = emitted.call_owners[own.first_call + site];
    region.events.push_back({waits ? TeamEvent::Kind::barrier : TeamEvent::Kind::reduction,
                             owner < std::ssize(kernel.loops) ? owner : -1});
  }
}

}  // namespace

void add_teams(Kernel& kernel, const Emitted& emitted, const Sightings& seen,
               const std::vector<int>& frames) {
  std::map<int, int> regions;  // By their first frame.
  std::vector<bool> is_shared(kernel.loops.size());
  for (int index = 0; index < std::ssize(kernel.loops); ++index) {
    SourceLoop& loop = kernel.loops[index];
    const auto team = seen.teams.find(frames[index]);
    if (team == seen.teams.end()) continue;
    const auto [region, is_new] = regions.try_emplace(team->second, int(regions.size()));
    if (is_new)
      kernel.regions.push_back({.position = loop.position, .events = {{TeamEvent::Kind::fork, loop.parent}}});
    loop.region = region->second;
    is_shared[index] = loop.parent >= 0 && is_shared[loop.parent];
    if (is_shared[index] || !(loop.inner_loops.empty() || moves_addresses(kernel, loop.depth, loop)))
      continue;
    loop.sharing.emplace();
    is_shared[index] = true;
  }
  for (const auto& [frame, first] : seen.teams) {
    if (regions.contains(first))
      add_barriers(kernel.regions[regions.at(first)], kernel, emitted, seen, frame);
  }
  kernel.has_directives = !regions.empty();
}

}  // namespace cyclecast
