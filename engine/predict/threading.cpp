#include "engine/predict/threading.hpp"

#include <algorithm>
#include <climits>
#include <cmath>
#include <set>

#include "engine/cache/count.hpp"
#include "engine/predict/diagnostics.hpp"
#include "engine/predict/extents.hpp"
#include "engine/predict/independence.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

bool asks_team_size(const Kernel& kernel) {
  return std::ranges::find(kernel.sizes, team_size_name, &Size::name) != kernel.sizes.end();
}

bool takes_chunks(const SourceLoop& loop) { return loop.sharing && loop.sharing->chunk != Expression(0); }

ThreadLibrary library_of(const NestedLoops& nests) {
  if (!nests.emitted) return ThreadLibrary::llvm;
  for (const control::Function& function : nests.emitted->skeleton.functions) {
    for (const control::CallSite& call : function.calls) {
      if (call.service == control::Service::gnu_next_part) return ThreadLibrary::gnu;
    }
  }
  return ThreadLibrary::llvm;
}

// How often the loop's body runs, with the outer counters held at these values.
double iterations_at(const BoundKernel& bound, int loop, std::span<const std::int64_t> counters) {
  std::vector<Expression> nest = bound.loops[loop].nest;
  for (std::size_t depth = 0; depth < nest.size(); ++depth) {
    nest[depth] = depth < counters.size() ? 1 : nest[depth].replaced([&](const Expression& counter) {
      return counter.value() < std::ssize(counters) ? Expression(counters[counter.value()]) : counter;
    });
  }
  return sum_over(nest);
}

// The iterations of the busiest loop inside, for each of some trips, halfway through the loops round them.
std::vector<double> trip_work_of(const BoundKernel& bound, int loop, int last_collapsed) {
  constexpr int steps = 16;  // Exact for triangles, and within 1% for pyramids.
  const int host = bound.loops[loop].host, depth = bound.kernel.loops[loop].depth;
  const auto varies = [&](const Expression& trips) { return (trips.counters() >> depth & 1U) != 0; };
  if (!bound.loops[host].runs() || std::ranges::none_of(bound.loops[host].nest, varies)) return {};
  std::vector<std::int64_t> counters = middle_of(bound.loops[loop].nest);
  const std::int64_t last = std::max<std::int64_t>(0, bound.loops[loop].nest.back().at(counters) - 1);
  const std::int64_t points = std::min<std::int64_t>(steps, last) + 1;
  std::vector<double> work;
  for (int point = 0; point < points && last > 0; ++point) {
    counters.back() = std::llround(static_cast<double>(last) * point / static_cast<double>(points - 1));
    work.push_back(iterations_at(bound, host, counters) /
                   std::max(1.0, iterations_at(bound, last_collapsed, counters)));
  }
  return work;
}

double times_of(const TeamEvent& event, const BoundKernel& bound) {
  const Expression when = event.when.bound(bound.sizes);
  if (when.constant() == 0) return 0;
  if (event.within < 0) return 1;
  const BoundLoop& loop = bound.loops[event.within];
  std::set<std::string> open;
  when.collect_sizes(open);
  if (!loop.runs() || when.counters() == 0 || !open.empty()) return loop.iterations;
  return loop.iterations * share_where(loop.nest, when);
}

}  // namespace

bool moves_addresses(const Kernel& kernel, int depth, const SourceLoop& loop) {
  const auto moves = [&](const SourceAccess& access) {
    return (access.address.counters() >> depth & 1U) != 0 || (access.index && access.index->depth == depth);
  };
  return std::ranges::any_of(loop.accesses, moves) || std::ranges::any_of(loop.inner_loops, [&](int inner) {
           return moves_addresses(kernel, depth, kernel.loops[inner]);
         });
}

int threads_seen_by(const Kernel& kernel, int cores) {
  const auto splits_by_hand = [](const SourceLoop& loop) { return loop.sharing && loop.sharing->by_hand; };
  return std::ranges::any_of(kernel.loops, splits_by_hand) ? 1 : cores;
}

SizeValues with_team_size(SizeValues sizes, const Kernel& kernel, int cores) {
  if (asks_team_size(kernel)) sizes[team_size_name] = threads_seen_by(kernel, cores);
  return sizes;
}

int plan_number(const Program& program, int cores) {
  int number = 1;
  for (const Function& function : program.functions) {
    const Kernel* kernel = function.kernel();
    if (kernel == nullptr) continue;
    if (asks_team_size(*kernel)) return cores;
    // LLVM's library gives a team of one the whole loop at once.
    if (std::ranges::any_of(kernel->loops, takes_chunks)) number = std::min(cores, 2);
  }
  return number;
}

Threading::Threading(const NestedLoops& nests, const BoundKernel& bound, const CallSetting& setting)
    : nests_(nests),
      bound_(bound),
      kernel_(nests.kernel),
      cores_(setting.cores),
      loops_(kernel_.loops.size()),
      region_threads_(kernel_.regions.size()) {
  if (asks_team_size(kernel_)) diagnostics_.push_back(says::team_size_is_cores({}));
  if (setting.call.serial) return;
  if (kernel_.has_directives) {
    if (!nests.threaded) diagnostics_.push_back(says::directives_not_compiled({}));
    for (int region = 0; region < std::ssize(kernel_.regions); ++region) follow_region(region);
  } else if (nests.threaded) {
    diagnostics_.push_back(says::serial_without_directives({}));
  } else {
    diagnostics_.push_back(says::no_directives({}));
    for (int loop = 0; loop < std::ssize(loops_); ++loop) {
      if (kernel_.loops[loop].parent < 0) suppose_parallel(loop);
    }
  }
}

// The outermost loop that allows it. One that repeats the same work, as over time, is not meant.
void Threading::suppose_parallel(int loop) {
  const SourceLoop& source = kernel_.loops[loop];
  const BoundLoop& counts = bound_.loops[loop];
  if (!counts.runs()) return;
  if (source.inner_loops.empty() ||
      (counts.mean_trips() > 1 && moves_addresses(kernel_, source.depth, source))) {
    auto [obstacle, reduces] = independence_of(bound_, loop);
    if (!obstacle) {
      loops_[loop].split = split_of(loop, {});
      loops_[counts.host].forks = counts.entries;
      loops_[counts.host].reductions = reduces ? counts.entries : 0;
      return;
    }
    loops_[loop].why_serial = std::move(obstacle);
  }
  for (const int inner : source.inner_loops) suppose_parallel(inner);
}

// Halfway through the loops round this one. Empty, with an assumption, if data or a size without a value
// decides.
std::optional<std::int64_t> Threading::value_of(const Clause& clause, int loop, const char* name) {
  const Position& place = kernel_.loops[loop].position;
  if (!clause) {
    add_once(diagnostics_, says::clause_from_data(place, name, place.line));
    return {};
  }
  const Expression value = clause->bound({{team_size_name, cores_}}).bound(bound_.sizes);
  std::set<std::string> open;
  value.collect_sizes(open);
  if (!open.empty()) {
    add_once(diagnostics_, says::clause_without_size(place, name, place.line, *open.begin()));
    return {};
  }
  std::vector<std::int64_t> counters = middle_of(bound_.loops[loop].nest);
  counters.resize(max_nest_depth);
  return value.at(counters);
}

Threading::Split Threading::split_of(int loop, const LoopSharing& sharing) {
  int last = loop;
  for (int level = 1; level < sharing.collapsed; ++level) last = kernel_.loops[last].inner_loops.front();
  if (!bound_.loops[last].runs()) last = loop;
  const double entries = bound_.loops[loop].entries;
  Split split{.trips = bound_.loops[last].iterations / entries,
              .handout = {.schedule = sharing.schedule, .entries = entries}};
  if (sharing.chunk != Expression(0)) {
    split.handout.chunk =
        std::max(1.0, static_cast<double>(value_of(sharing.chunk, loop, "schedule").value_or(1)));
    split.handout.library = library_of(nests_);
  }
  if (!sharing.by_hand) split.handout.trip_work = trip_work_of(bound_, loop, last);
  return split;
}

void Threading::follow_region(int region) {
  const ParallelRegion& source = kernel_.regions[region];
  std::vector<int> members;
  for (int loop = 0; loop < std::ssize(loops_); ++loop) {
    if (kernel_.loops[loop].region == region && bound_.loops[loop].runs()) members.push_back(loop);
  }
  if (members.empty()) return;
  const bool active = value_of(source.active, members.front(), "if") != 0;
  const std::int64_t asked = value_of(source.threads, members.front(), "num_threads").value_or(0);
  const int threads = active ? static_cast<int>(std::clamp<std::int64_t>(asked, 0, INT_MAX)) : 1;
  region_threads_[region] = threads;
  for (const int loop : members) {
    const auto& sharing = kernel_.loops[loop].sharing;
    if (!sharing) continue;
    if (threads == 1) {
      loops_[loop].why_serial =
          says::serial_region(source.position, source.position.line, active ? "num_threads" : "if");
    } else {
      loops_[loop].split = split_of(loop, *sharing);
      loops_[loop].split->most_threads = threads;
    }
  }
  for (const TeamEvent& event : source.events) charge(event, region);
}

// To the shared loop before it, or else to the region's first.
void Threading::charge(const TeamEvent& event, int region) {
  const auto rank = [&](int loop) {
    const bool takes_part = kernel_.loops[loop].region == region && bound_.loops[loop].runs();
    const bool is_shared = takes_part && kernel_.loops[loop].sharing;
    return std::tuple(takes_part, is_shared && loop == event.after, is_shared);
  };
  int payer = 0;
  for (int loop = 1; loop < std::ssize(loops_); ++loop) payer = rank(loop) > rank(payer) ? loop : payer;
  LoopState& host = loops_[bound_.loops[payer].host];
  const double times = times_of(event, bound_);
  if (event.kind == TeamEvent::Kind::fork) host.forks += times;
  if (event.kind == TeamEvent::Kind::barrier) host.barriers += times;
  if (event.kind == TeamEvent::Kind::reduction) host.reductions += times;
}

std::optional<double> Threading::members_in(int loop) const {
  const auto& split = loops_[loop].split;
  if (!split) return std::nullopt;
  double members = split->trips / std::max(1.0, split->handout.chunk);
  if (split->most_threads > 0) members = std::min<double>(members, split->most_threads);
  return members == bound_.loops[loop].mean_trips() ? 0 : std::ceil(members);
}

LoopWork Threading::shared(LoopWork work, int loop) const {
  const int region = kernel_.loops[loop].region;
  work.serial_build = !nests_.threaded;
  work.forks = loops_[loop].forks;
  work.barriers = loops_[loop].barriers;
  work.reductions = loops_[loop].reductions;
  work.most_threads = region < 0 ? 0 : region_threads_[region];
  for (const int level : bound_.outwards_from(loop)) {
    const auto& split = loops_[level].split;
    if (!split) continue;
    work.parallel = true;
    work.parallel_trips = split->trips;
    work.handout = split->handout;
    if (bound_.loops[level].host != loop) work.handout.entries = 0;
  }
  return work;
}

// Why loops stay serial, from the outermost down to one that is shared.
Diagnostics Threading::notes_on(int loop) const {
  Diagnostics notes;
  for (const int level : bound_.outwards_from(loop)) {
    if (loops_[level].split) notes.clear();
    if (loops_[level].why_serial) notes.insert(notes.begin(), *loops_[level].why_serial);
  }
  return notes;
}

}  // namespace cyclecast
