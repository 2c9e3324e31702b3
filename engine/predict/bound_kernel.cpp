#include "engine/predict/bound_kernel.hpp"

#include <algorithm>
#include <cmath>
#include <set>

#include "engine/cache/count.hpp"
#include "engine/predict/diagnostics.hpp"
#include "engine/predict/extents.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

// For conditions that cannot be summed, such as (i + j) % 3 == 0: a lattice of points that hits every
// residue.
double sampled_share(std::span<const Expression> nest, const Expression& condition) {
  constexpr int points = 4096;  // A judgement: even random points would err by under 1%.
  constexpr std::array<int, max_nest_depth> primes{2, 3, 5, 7, 11, 13, 17, 19, 23, 29, 31, 37};
  double all = 0, holding = 0;
  for (int point = 1; point <= points; ++point) {
    std::vector<std::int64_t> counters;
    double weight = 1;
    for (const auto& count : nest) {
      const auto trips = static_cast<double>(std::max<std::int64_t>(0, count.at(counters)));
      counters.push_back(
          static_cast<std::int64_t>(std::fmod(point * std::sqrt(primes[counters.size()]), 1) * trips));
      weight *= trips;
    }
    all += weight;
    holding += weight > 0 && condition.at(counters) != 0 ? weight : 0;
  }
  return all > 0 ? holding / all : 0;
}

}  // namespace

double share_where(std::span<const Expression> nest, const Expression& condition) {
  if (const auto settled = condition.constant()) return *settled != 0 ? 1 : 0;
  try {
    const double all = sum_over(nest);
    return all > 0 ? sum_over(nest, condition) / all : 0;
  } catch (const Unsupported&) {
    return sampled_share(nest, condition);
  }
}

BoundKernel::BoundKernel(const Kernel& source, SizeValues given_sizes, const DataOptions& options)
    : kernel(source), data(options), sizes(std::move(given_sizes)), loops(source.loops.size()) {
  for (int index = 0; index < std::ssize(loops); ++index) {
    try {
      bind_loop(index);
    } catch (const Unsupported& reason) {
      loops[index].unknown = reason.unknown;
    }
  }
  choose_hosts();
  imply_extents();
}

std::vector<int> BoundKernel::outwards_from(int loop) const {
  std::vector<int> chain;
  for (; loop >= 0; loop = kernel.loops[loop].parent) chain.push_back(loop);
  return chain;
}

double BoundKernel::probability_of(int branch) const {
  const DataBranch& test = kernel.branches[branch];
  if (!test.skips_all_loops) {
    // What is given is how often the whole condition holds.
    const auto whole = choice_at(data.branch, test.position);
    if (!whole || test.parts == 1) return whole.value_or(data.assumed_odds);
    return test.all_must_hold ? std::pow(*whole, 1.0 / test.parts)
                              : 1 - std::pow(1 - *whole, 1.0 / test.parts);
  }
  const auto named = std::ranges::find_if(
      data.branch, [&](const auto& choice) { return names_position(choice.first, test.position); });
  return named != data.branch.end() ? named->second : test.loops_run_if ? 1 : 0;
}

double BoundKernel::probability_of(const Route& route) const {
  double probability = route.share;
  for (const auto& [branch, holds] : route.outcomes)
    probability *= holds ? probability_of(branch) : 1 - probability_of(branch);
  return probability;
}

double BoundKernel::share_of(int guard, int loop) const {
  if (guard == 0) return 1;
  if (const auto known = shares_.find({guard, loop}); known != shares_.end()) return known->second;
  return shares_[{guard, loop}] = share_of(kernel.guards[guard], loop);
}

double BoundKernel::share_of(const Guard& guard, int loop) const {
  const auto nest = loop < 0 ? std::span<const Expression>() : loops[loop].nest;
  double share = 0;
  for (const Route& route : guard)
    share += probability_of(route) * share_where(nest, route.when.bound(sizes));
  return std::min(1.0, share);
}

std::vector<int> BoundKernel::branches_in(int loop) const {
  std::set<int> guards, branches;
  for (const auto& step : kernel.loops[loop].steps) guards.insert(step.guard);
  for (const auto& access : kernel.loops[loop].accesses) guards.insert(access.guard);
  for (const int inner : kernel.loops[loop].inner_loops) guards.insert(kernel.loops[inner].guard);
  for (const int guard : guards) {
    for (const Route& route : kernel.guards[guard]) {
      if (route.when.bound(sizes).constant() == 0) continue;
      for (const auto& outcome : route.outcomes) branches.insert(outcome.first);
    }
  }
  return {branches.begin(), branches.end()};
}

// Scales the loop's share where the trip count is a mean.
Expression BoundKernel::bind_trips(int index) {
  const SourceLoop& source = kernel.loops[index];
  BoundLoop& loop = loops[index];
  const int line = source.position.line;
  if (source.trips && !source.exits_early) return source.trips->bound(sizes);
  const bool may_run_out = source.trips && !source.inner_loops.empty();
  const auto mean = choice_at(data.trips, source.position);
  const bool named = std::ranges::any_of(
      data.trips, [&](const auto& choice) { return names_position(choice.first, source.position); });
  if (may_run_out && !named) {
    loop.diagnostics.push_back(says::runs_to_bound(source.position, line));
    return source.trips->bound(sizes);
  }
  if (!mean) throw Unsupported(says::data_dependent_trips(source.position, line));
  loop.diagnostics.push_back(says::mean_trips(source.position, line, *mean));
  loop.given_trips = mean;
  sizes[mean_trips_name(index)] = std::llround(*mean * mean_trips_scale);
  if (*mean > 0) loop.share *= *mean / std::ceil(*mean);
  return static_cast<std::int64_t>(std::ceil(*mean));
}

void BoundKernel::bind_loop(int index) {
  const SourceLoop& source = kernel.loops[index];
  BoundLoop& loop = loops[index];
  double outer_share = 1;
  if (source.parent >= 0) {
    if (const auto& unknown = loops[source.parent].unknown) throw Unsupported(*unknown);
    loop.nest = loops[source.parent].nest;
    for (const int outer : outwards_from(source.parent)) outer_share *= loops[outer].share;
  }
  const double reached = share_of(source.guard, source.parent);
  loop.entries = reached * (source.parent < 0 ? 1 : loops[source.parent].iterations);
  if (loop.entries == 0) {
    loop.nest.emplace_back(0);
    return;
  }
  if (source.unknown) throw Unsupported(*source.unknown);

  Expression trips = bind_trips(index);
  const Guard& guard = kernel.guards[source.guard];
  if (guard.size() == 1 && guard.front().when.counters() != 0) {
    // A condition on counters shapes the iteration space, as a triangular bound does.
    trips = select(guard.front().when.bound(sizes), trips, 0);
    loop.share *= probability_of(guard.front());
  } else {
    loop.share *= reached;
  }
  loop.nest.push_back(trips);
  loop.iterations = sum_over(loop.nest) * outer_share * loop.share;
  note_branches(index);
}

void BoundKernel::note_branches(int index) {
  std::vector<int> branches = branches_in(index);
  if (kernel.loops[index].parent < 0) {
    for (const Route& route : kernel.guards[kernel.loops[index].guard]) {
      for (const auto& outcome : route.outcomes) branches.push_back(outcome.first);
    }
  }
  for (const int branch : branches) {
    const Position& place = kernel.branches[branch].position;
    add_once(loops[index].diagnostics,
             says::condition_probability(place, place.line, probability_of(branch)));
  }
}

void BoundKernel::choose_hosts() {
  for (int index = static_cast<int>(loops.size()) - 1; index >= 0; --index) {
    const auto& inner = kernel.loops[index].inner_loops;
    const auto activity = [&](int loop) {
      const BoundLoop& host = loops[loops[loop].host];
      return std::tuple(!host.unknown, host.iterations, host.entries);
    };
    loops[index].host = inner.empty() ? index : loops[std::ranges::max(inner, {}, activity)].host;
  }
}

ByteRange BoundKernel::extent_of(int array, bool with_indexed) const {
  ByteRange range;
  for (std::size_t index = 0; index < loops.size(); ++index) {
    if (!loops[index].runs()) continue;
    for (const auto& access : kernel.loops[index].accesses) {
      if (access.array == array && (with_indexed || !access.index))
        include(range, range_of(access.address.bound(sizes), access.type.bytes, loops[index].nest));
    }
  }
  return range;
}

void BoundKernel::imply_extents() {
  std::vector<const Size*> open;
  for (const Size& size : kernel.sizes) {
    if (size.implied && sizes.try_emplace(size.name, 0).second) open.push_back(&size);
  }
  // Rows come before the arrays of rows that hold them, so each extent is seen with the outer ones at zero.
  for (const Size* size : open) {
    const ByteRange range = extent_of(size->implied->array, true);
    const std::int64_t unit = std::max<std::int64_t>(1, size->implied->unit.bound(sizes).value());
    sizes[size->name] =
        std::max<std::int64_t>(1, (range.end - std::min<std::int64_t>(0, range.first) + unit - 1) / unit);
  }
}

}  // namespace cyclecast
