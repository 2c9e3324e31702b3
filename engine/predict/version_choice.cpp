#include "engine/predict/version_choice.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/predict/extents.hpp"
#include "engine/predict/lowering.hpp"
#include "engine/program/polynomial.hpp"

namespace cyclecast {
namespace {

using Versions = std::vector<const Version*>;

bool has_unit_strides(const BoundKernel& bound, int loop) {
  return std::ranges::all_of(bound.kernel.loops[loop].accesses, [&](const SourceAccess& access) {
    if (!access.strides || access.strides->back().constant()) return true;
    return access.strides->back().bound(bound.sizes).constant() ==
           bound.kernel.arrays[access.array].element.bytes;
  });
}

// What a compiler tests at run time before its vector loop, for accesses whose distance it does not know.
// Different arrays are taken to lie apart.
bool stores_overlap_loads(const BoundKernel& bound, int loop, int vector_step) {
  const auto& accesses = bound.kernel.loops[loop].accesses;
  const auto& nest = bound.loops[loop].nest;
  const std::size_t depth = nest.size() - 1;
  for (const auto& store : accesses) {
    for (const auto& load : accesses) {
      if (!store.stores || load.stores || store.array != load.array || !store.strides || !load.strides ||
          store.index || load.index)
        continue;
      auto counters = middle_of(nest);
      const std::int64_t last = nest.back().at(counters) - 1;
      counters.back() = 0;
      const std::int64_t stored = store.address.at(counters, bound.sizes),
                         loaded = load.address.at(counters, bound.sizes);
      const std::int64_t store_step = affine_form(store, bound, loop).strides[depth],
                         load_step = affine_form(load, bound, loop).strides[depth];
      if (store_step == 0) continue;
      if (store_step == load_step) {
        const std::int64_t ahead = (stored - loaded) / store_step;
        if (ahead > 0 && ahead < vector_step && !normalised(store.address - load.address).constant())
          return true;
      } else if (load_step == 0) {
        const auto [low, high] = std::minmax({stored, stored + last * store_step});
        if (low <= loaded && loaded <= high) return true;
      }
    }
  }
  return false;
}

// A compiler copies a loop for each outcome of a condition that does not change in it. The copies to keep
// miss the least of what runs, and then hold the least of what does not.
void keep_live(Versions& versions, const BoundKernel& bound, int loop) {
  const auto guards_in = [](const Version* version) {
    std::set<int> guards;
    for (const auto& block : version->block_guards) guards.insert(block.begin(), block.end());
    return guards;
  };
  std::map<int, double> shares;
  for (const Version* version : versions) {
    for (const int guard : guards_in(version)) shares[guard] = bound.share_of(guard, loop);
  }
  // Only a settled condition can be unswitched; a missing line of any other is a gap in the line table.
  std::erase_if(shares, [&](const auto& entry) {
    return std::ranges::any_of(bound.kernel.guards[entry.first],
                               [](const Route& route) { return !route.outcomes.empty(); }) &&
           entry.second > 0;
  });
  if (shares.empty()) return;
  const auto misfit = [&](const Version* version) {
    const std::set<int> held = guards_in(version);
    std::pair<double, int> result;
    for (const auto& [guard, share] : shares) {
      if (!held.contains(guard)) result.first += std::round(share * 2);
      if (held.contains(guard) && share == 0) result.second = 1;
    }
    return result;
  };
  const auto best = misfit(std::ranges::min(versions, {}, misfit));
  std::erase_if(versions, [&](const Version* version) { return misfit(version) != best; });
}

// Each version takes the whole trips that fit what the one before it left.
std::vector<VersionRun> divided(const Versions& versions, double entries, double row, bool row_varies) {
  std::vector<VersionRun> runs;
  double left = row;
  for (const Version* version : versions) {
    const double step = version->step;
    const double whole =
        row_varies && left >= step ? (left - (step - 1) / 2) / step : std::floor(left / step);
    if (whole <= 0) continue;
    runs.push_back({version, entries * whole});
    left -= whole * step;
  }
  // Masked or peeled iterations have no loop of their own.
  const Version* last = versions.back();
  if (runs.empty() || (left > 0 && runs.back().version != last)) runs.push_back({last, 0});
  runs.back().trips += entries * std::max(0.0, left) / runs.back().version->step;
  std::ranges::stable_sort(runs, std::greater{}, &VersionRun::iterations);
  return runs;
}

}  // namespace

VersionChoice choose_versions(const BoundKernel& bound, int loop, const LoopMatch& match) {
  VersionChoice choice;
  const BoundLoop& innermost = bound.loops[loop];
  for (int part = 0;; ++part) {
    Versions versions;
    for (const auto& version : match.versions) {
      if (version.part == part && (!version.needs_unit_stride || has_unit_strides(bound, loop)))
        versions.push_back(&version);
    }
    if (versions.empty()) return choice;
    if (versions.size() > 1) keep_live(versions, bound, loop);
    const Version& first = *versions.front();
    if (first.vector && !versions.back()->vector && first.level == loop && innermost.iterations > 0 &&
        stores_overlap_loads(bound, loop, first.step)) {
      choice.overlap_found = true;
      std::erase_if(versions, [](const Version* version) { return version->vector; });
    }
    const double row = first.level < 0 ? 1 : bound.loops[first.level].mean_trips();
    const bool varies = first.level >= 0 && (!bound.loops[first.level].nest.back().constant() ||
                                             !bound.kernel.loops[first.level].trips);
    choice.entries = row > 0 ? innermost.iterations / (row * first.copies) : innermost.entries;
    // The loop that it was unrolled into runs whether or not a condition lets it.
    if (match.reshaping == Reshaping::unrolled && first.level >= 0)
      choice.entries = bound.loops[first.level].entries;
    choice.parts.push_back(divided(versions, choice.entries, row, varies));
  }
}

}  // namespace cyclecast
