#include "engine/predict/lifting/lifted_teams.hpp"

#include <algorithm>

#include "engine/predict/threading.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

// gcc joins the members' results by atomic updates after the loop.
void add_atomic_reduction(ParallelRegion& region, const control::Function& function,
                          const MachineCode& code) {
  const auto joins = [&](const control::Loop& loop) {
    const auto& instructions = code.loops[loop.machine_loop].instructions;
    return loop.parent <= 0 && std::ranges::any_of(instructions, is_atomic) &&
           std::ranges::none_of(
               instructions, [&](const Instruction& each) { return loop.parent == 0 && moves_data(each); });
  };
  if (std::ranges::count(region.events, TeamEvent::Kind::reduction, &TeamEvent::kind) == 0 &&
      std::ranges::any_of(function.loops, joins))
    region.events.push_back({TeamEvent::Kind::reduction, region.events.front().within});
}

void add_barriers(ParallelRegion& region, const Emitted& emitted, const Sightings& seen, int frame) {
  const control::Frame& own = emitted.skeleton.frames[frame];
  const auto& calls = emitted.skeleton.function_of(frame).calls;
  for (int site = 0; site < std::ssize(calls); ++site) {
    const std::string& callee = calls[site].callee;
    const bool waits = callee == "GOMP_barrier" || callee == "GOMP_loop_end" || callee == "__kmpc_barrier";
    const bool reduces = starts_with_any(callee, {"__kmpc_reduce", "GOMP_atomic_start"});
    if ((!waits && !reduces) || seen.counts.unfollowed_calls[own.first_call + site] == 0) continue;
    const int owner = emitted.call_owners[own.first_call + site];
    region.events.push_back({waits ? TeamEvent::Kind::barrier : TeamEvent::Kind::reduction, owner});
  }
}

}  // namespace

void add_teams(Kernel& kernel, const Emitted& emitted, const MachineCode& code, const Sightings& seen,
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
    if (!regions.contains(first)) continue;
    ParallelRegion& region = kernel.regions[regions.at(first)];
    add_barriers(region, emitted, seen, frame);
    add_atomic_reduction(region, emitted.skeleton.function_of(frame), code);
  }
  kernel.has_directives = !regions.empty();
}

}  // namespace cyclecast
