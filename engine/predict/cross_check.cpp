#include "engine/predict/cross_check.hpp"

#include <algorithm>
#include <map>

#include "engine/predict/diagnostics.hpp"

namespace cyclecast {
namespace {

// What a compiler may do to the figures. It halves stores by jamming two rows, and triples them with a
// temporary array and its copy. It shares and folds arithmetic, and adds some for masked lanes or for a
// reciprocal's refinement.
constexpr double fewest_stores = 0.45, most_stores = 3, fewest_flops = 0.25, most_flops = 5;
// However short a row is, it may take whole vectors, and their sum: two of 512 bits of floats.
constexpr double longest_vector = 32;

struct Interval {
  double least = 0, most = 0;

  [[nodiscard]] bool excludes(double least_found, double most_found) const {
    return most_found < least || least_found > most;
  }
};

struct Expectation {
  Interval flops, stored;
  double written_flops = 0, written_bytes = 0;
  Output found;

  [[nodiscard]] std::optional<Diagnostic> doubt(const Position& place) const {
    const bool few_stores = stored.excludes(found.streamed_bytes, found.stored_bytes),
               few_flops = flops.excludes(found.flops, found.flops);
    if ((few_stores || few_flops) && found.flops + found.stored_bytes == 0) return says::loop_removed(place);
    if (few_stores) return says::work_disagrees(place, "bytes stored", found.stored_bytes, written_bytes);
    if (few_flops) return says::work_disagrees(place, "flops", found.flops, written_flops);
    return std::nullopt;
  }
};

// An element that a caller can see must be stored once, however often the source does it.
double distinct_bytes(const SourceAccess& access, const BoundKernel& bound, int loop) {
  if (!bound.kernel.arrays[access.array].home || access.index || !access.strides) return 0;
  double bytes = access.type.bytes * bound.loops[loop].iterations * bound.share_of(access.guard, loop);
  for (int outer = loop; outer >= 0; outer = bound.kernel.loops[outer].parent) {
    if ((*access.strides)[bound.kernel.loops[outer].depth].bound(bound.sizes).constant() == 0)
      bytes /= std::max(1.0, bound.loops[outer].mean_trips());
  }
  return bytes;
}

// An interchange may move any statement into the innermost loop, so `most` counts that loop's iterations.
void add_statements(Expectation& expectation, std::map<int, double>& distinct, const BoundKernel& bound,
                    int loop) {
  const BoundLoop &own = bound.loops[loop], &host = bound.loops[own.host];
  const double most = std::max(own.iterations, host.iterations) + longest_vector * host.entries;
  for (const Step& step : bound.kernel.loops[loop].steps) {
    if (step.operations.total() == 0) continue;
    const double flops = step.operations.total() * own.iterations * bound.share_of(step.guard, loop);
    expectation.written_flops += flops;
    expectation.flops.least += step.essential ? fewest_flops * flops : 0;
  }
  for (const Step& step : bound.kernel.loops[loop].steps)
    expectation.flops.most += most_flops * most * std::max(1.0, step.operations.total());
  for (const SourceAccess& access : bound.kernel.loops[loop].accesses) {
    if (!access.stores) continue;
    expectation.written_bytes += access.type.bytes * own.iterations * bound.share_of(access.guard, loop);
    expectation.stored.most += most_stores * most * access.type.bytes;
    distinct[access.array] = std::max(distinct[access.array], distinct_bytes(access, bound, loop));
  }
}

// Of the loops that `is_charged` picks by their host.
Expectation expectation_of(const Execution& execution, const BoundKernel& bound, const auto& is_charged) {
  Expectation expectation;
  std::map<int, double> distinct;  // By array.
  for (int loop = 0; loop < std::ssize(bound.loops); ++loop) {
    if (!bound.loops[loop].runs() || !is_charged(bound.loops[loop].host)) continue;
    add_statements(expectation, distinct, bound, loop);
    Output& found = expectation.found;
    for (const Charge& charge : execution.loops[loop].charges) found.add(charge.all);
    for (const LibraryRun& run : execution.loops[loop].library) found.stored_bytes += run.bytes;
  }
  for (const auto& [array, bytes] : distinct) expectation.stored.least += fewest_stores * bytes;
  // Code outside the loops is charged to them too.
  constexpr double straight_code = 1e4;
  expectation.flops.most += straight_code;
  expectation.stored.most += straight_code;
  return expectation;
}

}  // namespace

std::vector<std::optional<Diagnostic>> doubts_about(const Execution& execution, const BoundKernel& bound) {
  std::vector<std::optional<Diagnostic>> doubts(bound.loops.size());
  const auto is_counted = [&](int host) {
    return bound.loops[host].runs() && !execution.loops[host].uncounted;
  };
  const auto of_all = expectation_of(execution, bound, is_counted).doubt({});
  bool blamed = false;
  for (int loop = 0; loop < std::ssize(doubts); ++loop) {
    const Position& place = bound.kernel.loops[loop].position;
    if (execution.loops[loop].uncounted) doubts[loop] = says::uncounted_loop(place);
    if (!of_all || bound.loops[loop].host != loop || !is_counted(loop)) continue;
    doubts[loop] = expectation_of(execution, bound, [&](int host) { return host == loop; }).doubt(place);
    blamed |= doubts[loop].has_value();
  }
  for (int loop = 0; of_all && !blamed && loop < std::ssize(doubts); ++loop) {
    if (is_counted(loop)) doubts[loop] = of_all;
  }
  return doubts;
}

}  // namespace cyclecast
