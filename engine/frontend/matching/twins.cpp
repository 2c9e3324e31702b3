#include "engine/frontend/matching/twins.hpp"

#include <algorithm>
#include <map>

#include "engine/frontend/matching/trip_size.hpp"

namespace cyclecast {
namespace {

void divide_among(const std::vector<int>& twins, std::vector<LoopMatch>& matches, const Kernel& kernel,
                  const MachineCode& code) {
  constexpr double as_good = 0.05;
  const auto mismatch = [&](int twin, const Version& version) {
    return work_mismatch(code.loops[version.loop], kernel.loops[twin], version.step * version.copies);
  };
  std::map<int, double> least;  // By machine loop.
  bool calls_taken = false;
  for (const int twin : twins) {
    calls_taken |= matches[twin].versions.empty() && !matches[twin].library_calls.empty();
    for (const auto& version : matches[twin].versions) {
      double& known = least.try_emplace(version.loop, mismatch(twin, version)).first->second;
      known = std::min(known, mismatch(twin, version));
    }
  }
  for (const int twin : twins) {
    LoopMatch& match = matches[twin];
    if (match.versions.empty()) continue;
    if (calls_taken) match.library_calls.clear();
    const auto is_anothers = [&](const Version& version) {
      return mismatch(twin, version) > least[version.loop] + as_good;
    };
    if (!std::ranges::all_of(match.versions, is_anothers)) std::erase_if(match.versions, is_anothers);
  }
}

}  // namespace

void tell_twins_apart(std::vector<LoopMatch>& matches, const Kernel& kernel, const MachineCode& code) {
  std::map<std::tuple<Position, Position, InlineChain>, std::vector<int>> by_place;
  for (int index = 0; index < std::ssize(kernel.loops); ++index) {
    const SourceLoop& loop = kernel.loops[index];
    if (loop.inner_loops.empty()) by_place[{loop.first, loop.last, loop.context}].push_back(index);
  }
  for (const auto& [place, twins] : by_place) {
    if (twins.size() > 1) divide_among(twins, matches, kernel, code);
  }
}

}  // namespace cyclecast
