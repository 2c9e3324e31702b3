#include "engine/predict/loop_work.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/predict/diagnostics.hpp"
#include "engine/predict/lowering.hpp"
#include "engine/predict/version_choice.hpp"

namespace cyclecast {
namespace {

// Branch predictors keep about this many taken branches of history, and so miss the end of a longer loop.
constexpr double longest_predicted_loop = 128;
// A judgement: a recurrence that takes this share of a trip sets its pace.
constexpr double pacing_share = 0.9;
// Shares of blocks are rounded to these steps, so that nearby sizes share a schedule.
constexpr double settled_share_steps = 256, data_share_steps = 1e4;

double in_steps(double share, double steps) { return std::round(share * steps) / steps; }

bool moves(const SourceAccess& access, const SourceLoop& loop) {
  return (access.address.counters() >> loop.depth & 1U) != 0 || access.index;
}

// The type that most moving accesses have; numbers before indices.
int main_element_bytes(const BoundKernel& bound, int index) {
  for (const int level : bound.outwards_from(index)) {
    const SourceLoop& loop = bound.kernel.loops[level];
    const auto weight = [&](const SourceAccess& candidate) {
      const ValueType type = bound.kernel.arrays[candidate.array].element;
      const auto alike = std::ranges::count_if(loop.accesses, [&](const SourceAccess& access) {
        const ValueType other = bound.kernel.arrays[access.array].element;
        return moves(access, loop) && other.kind == type.kind && other.bytes == type.bytes;
      });
      return std::tuple(alike > 0, type.kind == ValueType::Kind::real, alike, type.bytes);
    };
    if (!loop.accesses.empty())
      return std::max(1, std::get<3>(weight(std::ranges::max(loop.accesses, {}, weight))));
  }
  return sizeof(double);
}

double flops_in(const BoundKernel& bound, int loop) {
  double flops = 0;
  for (const Step& step : bound.kernel.loops[loop].steps) {
    if (step.operations.total() > 0) flops += step.operations.total() * bound.share_of(step.guard, loop);
  }
  return flops;
}

// Of the vector loads or stores; arrays are taken to start on a cache line.
double misaligned_share(const std::vector<Access>& accesses, int depth, std::int64_t width) {
  double misaligned = 0;
  for (const Access& access : accesses) {
    std::int64_t grain = width;
    for (int outer = 0; outer < depth; ++outer) grain = std::gcd(grain, access.strides[outer]);
    const std::int64_t start = access.offset + (access.strides[depth] < 0 ? access.bytes : 0);
    misaligned += start % grain != 0 ? 1 : 1 - static_cast<double>(grain) / static_cast<double>(width);
  }
  return accesses.empty() ? 0 : misaligned / static_cast<double>(accesses.size());
}

// The moving accesses that the machine code makes, given the bytes that it moves per iteration. Where those
// fall short of the source's, the compiler keeps elements from the iteration before: x[i] beside x[i + 1].
std::vector<Access> emitted_accesses(const BoundKernel& bound, int loop, int depth, bool stores,
                                     double moved) {
  std::vector<Access> accesses;
  double missing = -moved;
  for (const auto& source : bound.kernel.loops[loop].accesses) {
    if (source.stores != stores || source.index) continue;
    const Access access = affine_form(source, bound, loop);
    if (access.strides[depth] == 0) continue;
    accesses.push_back(access);
    missing += access.bytes;
  }
  std::ranges::sort(accesses, {}, &Access::offset);
  std::vector<Access> emitted;
  for (const Access& access : accesses) {
    const auto leads = [&](const Access& other) {
      return other.array == access.array && other.offset == access.offset + access.strides[depth];
    };
    if (2 * missing > access.bytes && std::ranges::any_of(accesses, leads)) {
      missing -= access.bytes;
    } else {
      emitted.push_back(access);
    }
  }
  return emitted;
}

class Coster {
 public:
  Coster(const BoundKernel& bound, int loop, const CostSources& sources)
      : bound_(bound),
        match_(sources.matches[loop]),
        sources_(sources),
        index_(loop),
        source_(bound.kernel.loops[index_]),
        loop_(bound.loops[index_]) {}

  LoopCost run() && {
    finish(loop_.entries == 0 ? 0 : add_versions());
    return {std::move(core_), std::move(diagnostics_)};
  }

 private:
  struct Time {
    Cycles overlapping, non_overlapping, total;

    void add(const CoreTime& time, double trips) {
      overlapping += time.overlapping * Trips{trips};
      non_overlapping += time.non_overlapping * Trips{trips};
      total += time.total * Trips{trips};
    }
  };

  // One entry into the loop, with the code round it.
  struct Row {
    Cycles latency;
    Occupancy occupancy;

    void add(const CoreTime& time, double trips) {
      latency += time.latency * std::min(1.0, trips) + time.recurrence * Trips{std::max(0.0, trips - 1)};
      occupancy += time.occupancy.times(trips);
    }
  };

  // Returns the entries into their machine loops.
  double add_versions() {
    const VersionChoice choice = choose_versions(bound_, index_, match_);
    for (const auto& runs : choice.parts) add_part(runs, choice.entries);
    for (const auto& call : match_.library_calls) add_library_call(call);
    if (choice.parts.empty()) return loop_.entries;
    add_loops_around(*choice.parts.front().front().version, choice.entries);
    add_notes(choice);
    return choice.entries;
  }

  [[nodiscard]] std::optional<double> misprediction_rate(int loop) const {
    const auto& given = bound_.data.mispredict;
    const auto branches = given.empty() ? std::vector<int>() : bound_.branches_in(loop);
    if (branches.empty()) return choice_at(given, {});
    double sum = 0;
    for (const int branch : branches) {
      const double probability = bound_.probability_of(branch);
      sum += choice_at(given, bound_.kernel.branches[branch].position)
                 .value_or(std::min(probability, 1 - probability));
    }
    return sum / static_cast<double>(branches.size());
  }

  // `lanes`: a vector loop skips an arm only if no lane takes it.
  [[nodiscard]] CoreOptions options_for(const MatchedLoop& matched, int loop, int lanes) const {
    CoreOptions options = plain_core_options(bound_.data);
    options.misprediction_rate = misprediction_rate(loop);
    for (const auto& callee : matched.foreign_calls) options.call_prices.try_emplace(callee);
    const auto& blocks = sources_.code->loops[matched.loop].blocks;
    for (std::size_t block = 0; block < blocks.size(); ++block) {
      const auto& guards = matched.block_guards[block];
      if (guards.empty() || blocks[block].on_every_trip) continue;
      double share = 0;
      bool settled = true;
      for (const int guard : guards) {
        share = std::max(share, bound_.share_of(guard, loop));
        settled &= std::ranges::all_of(bound_.kernel.guards[guard],
                                       [](const Route& route) { return route.outcomes.empty(); });
      }
      options.block_shares.resize(blocks.size());
      options.predictable.resize(blocks.size());
      options.block_shares[block] = settled ? in_steps(share, settled_share_steps)
                                            : 1 - std::pow(1 - in_steps(share, data_share_steps), lanes);
      for (std::size_t before = 0; settled && before < block; ++before) {
        if (std::ranges::count(blocks[before].successors, block) > 0) options.predictable[before] = true;
      }
    }
    return options;
  }

  void tally(const Schedule& schedule, double trips) {
    all_.add(*schedule.time, trips);
    loads_.add(schedule.loads, trips);
    stores_.add(schedule.stores, trips);
    add_once(diagnostics_, schedule.time->diagnostics);
  }

  // Rows that each store their own result do not wait for each other's recurrence.
  [[nodiscard]] bool rows_are_independent(const Version& version) const {
    if (version.level != index_ || source_.parent < 0) return false;
    const auto stores_along = [&](const auto& access) { return access.stores && moves(access, source_); };
    return std::ranges::none_of(source_.accesses, stores_along) &&
           std::ranges::any_of(bound_.kernel.loops[source_.parent].accesses, &SourceAccess::stores);
  }

  // So the window overlaps the end of one row with the start of the next.
  [[nodiscard]] Cycles hidden_recurrence(const Version& version, const CoreTime& time, double trips,
                                         double entries) const {
    if (time.recurrence < time.total * pacing_share || !rows_are_independent(version)) return {};
    const double rows_in_flight =
        stretches_in_flight(time.occupancy.times(trips / entries), sources_.timetable.model());
    CyclesPerTrip floor = std::max(time.issue + time.calls, time.recurrence / rows_in_flight);
    for (const auto& port : time.ports) floor = std::max(floor, port.busy);
    return std::max(CyclesPerTrip{}, time.recurrence - floor) * Trips{trips};
  }

  [[nodiscard]] double missed_exits(const VersionRun& run, double entries) const {
    const int level = run.version->level;
    if (level < 0) return 0;
    const SourceLoop& counted = bound_.kernel.loops[level];
    if (!counted.trips || counted.exits_early)
      return entries * choice_at(bound_.data.mispredict, counted.position).value_or(0);
    return run.trips > entries * longest_predicted_loop ? entries : 0;
  }

  // Loops that share a machine loop and never run leave their part of it to the others.
  [[nodiscard]] double live_share(const Version& version) const {
    const MachineLoop& machine_loop = sources_.code->loops[version.loop];
    if (version.share == 1 || machine_loop.is_function || !machine_loop.inner_loops.empty())
      return version.share;
    double idle = 0;
    for (std::size_t other = 0; other < sources_.matches.size(); ++other) {
      if (bound_.loops[other].entries > 0 || bound_.kernel.loops[other].first == source_.first) continue;
      const auto& versions = sources_.matches[other].versions;
      if (const auto same = std::ranges::find(versions, version.loop, &Version::loop); same != versions.end())
        idle += same->share;
    }
    return version.share / std::max(version.share, 1 - idle);
  }

  void add_part(const std::vector<VersionRun>& runs, double entries) {
    for (const VersionRun& run : runs) {
      const Version& version = *run.version;
      const Schedule& schedule = sources_.timetable.of(
          *sources_.code, version.loop, options_for(version, index_, version.vector ? version.step : 1));
      const double share = live_share(version);
      tally(schedule, run.trips * share);
      if (entries > 0) row_.add(*schedule.time, share * run.trips / entries);
      if (&run != &runs.front()) continue;
      const int per_trip = version.step * version.copies;
      const bool counts_outer = match_.reshaping == Reshaping::unrolled && version.level >= 0;
      steady_.add(*schedule.time,
                  share * (counts_outer ? bound_.loops[version.level].iterations / version.step
                                        : loop_.iterations / per_trip));
      if (run.trips > 0) {
        const Cycles hidden = hidden_recurrence(version, *schedule.time, run.trips, entries) * share;
        const Cycles missed =
            sources_.timetable.model().misprediction.value_or(Cycles{}) * missed_exits(run, entries);
        for (Time* time : {&steady_, &all_}) {
          time->overlapping -= hidden;
          time->total -= hidden;
        }
        all_.overlapping += missed;
        all_.total += missed;
      }
      if (core_.steady) continue;
      core_.steady = {sources_.code, version.loop, {static_cast<double>(per_trip)}, schedule.time};
      widest_access_ = schedule.widest_access;
      level_ = version.level < 0 ? index_ : version.level;
    }
  }

  void add_library_call(const LibraryCall& call) {
    const auto code = sources_.scheduler.library_code(call.name != "memset");
    const auto loop = static_cast<int>(std::ranges::find(code->loops, false, &MachineLoop::is_function) -
                                       code->loops.begin());
    const Schedule& schedule = sources_.timetable.of(*code, loop, {});
    const double per_trip = schedule.stores.bytes / call.bytes;
    tally(schedule, loop_.iterations / per_trip);
    steady_.add(*schedule.time, loop_.iterations / per_trip);
    if (!core_.steady) core_.steady = {code, loop, {per_trip}, schedule.time};
    const auto& origin = source_.library_call.empty() ? says::made_library_call : says::is_library_call;
    add_once(diagnostics_, origin({}, call.name));
    add_once(diagnostics_, says::library_stores({}, call.name));
  }

  void add_loops_around(const Version& version, double entries) {
    int inside = version.loop;
    for (const MatchedLoop& outer : version.around) {
      if (bound_.loops[outer.level].host != index_) break;
      CoreOptions options = options_for(outer, outer.level, 1);
      if (loop_.iterations > 0 && bound_.kernel.loops[outer.level].inner_loops.size() == 1 &&
          source_.guard == 0)
        options.through_inner_loop = inside;
      const bool reordered = inside == version.loop && (match_.reshaping == Reshaping::interchanged ||
                                                        match_.reshaping == Reshaping::jammed);
      const Schedule& schedule = sources_.timetable.of(*sources_.code, outer.loop, options);
      const double trips = outer.share * (reordered ? entries : bound_.loops[outer.level].iterations);
      tally(schedule, trips);
      if (inside == version.loop && entries > 0) row_.add(*schedule.time, std::min(1.0, trips / entries));
      inside = outer.loop;
    }
  }

  void add_notes(const VersionChoice& choice) {
    const Version& version = *choice.parts.front().front().version;
    const int line = version.level < 0 ? 0 : bound_.kernel.loops[version.level].position.line;
    if (match_.reshaping == Reshaping::unrolled) {
      diagnostics_.push_back(line > 0 ? says::unrolled_into_loop({}, line) : says::fully_unrolled({}));
    } else if (match_.reshaping == Reshaping::interchanged) {
      diagnostics_.push_back(says::nest_interchanged({}, line));
    } else if (match_.reshaping == Reshaping::jammed) {
      diagnostics_.push_back(says::nest_jammed({}, version.copies));
    }
    if (const auto parts = choice.parts.size() + match_.library_calls.size(); parts > 1)
      diagnostics_.push_back(says::loop_split({}, parts));
    if (choice.overlap_found) diagnostics_.push_back(says::vector_version_skipped({}));
  }

  // Short rows can go no faster than the window overlaps their chains.
  void add_chain(double entries, double hosted) {
    const PortModel& model = sources_.timetable.model();
    if (!core_.steady || entries == 0) return;
    const CoreTime& trip = *core_.steady->time;
    DependencyChain& chain = core_.work.chain;
    if (source_.parent < 0 || row_.occupancy.window > model.window) {
      chain = {trip.latency, core_.steady->iterations * Trips{1}, trip.trips_in_flight};
      return;
    }
    chain = {row_.latency, Iterations{hosted / entries}, stretches_in_flight(row_.occupancy, model)};
    const Cycles waiting = std::max(Cycles{}, chain.latency * entries / chain.in_flight - all_.total);
    all_.overlapping += waiting;
    all_.total += waiting;
  }

  void finish(double entries) {
    double flops = 0, hosted = 0;
    for (const int level : bound_.outwards_from(index_)) {
      if (bound_.loops[level].host != index_) break;
      flops += flops_in(bound_, level) * bound_.loops[level].iterations;
      const SourceLoop& holder = bound_.kernel.loops[level];
      if (level == index_ || !holder.steps.empty()) hosted = std::max(hosted, bound_.loops[level].iterations);
    }
    LoopWork& work = core_.work;
    core_.flops = {flops_in(bound_, index_)};
    work.element_bytes = main_element_bytes(bound_, index_);
    work.per_cl = {std::max(1.0, sources_.line.value / work.element_bytes)};
    work.vector_bytes = std::max(work.element_bytes, widest_access_);
    work.iterations = {hosted};
    if (hosted == 0) return;
    add_chain(entries, hosted);

    // Where the outer bodies outweigh the loop, they are its real work and not a refinement.
    const Time& main = all_.total > 2 * steady_.total ? all_ : steady_;
    work.overlapping = main.overlapping / work.iterations;
    work.non_overlapping = main.non_overlapping / work.iterations;
    work.start_up = std::max(Cycles{}, all_.total - main.total) / work.iterations;
    work.row = {entries > 0 ? std::max(1.0, hosted / entries) : 1};
    work.flops = Flops{flops} / work.iterations;
    work.core_loads = Bytes{loads_.bytes} / work.iterations;
    work.core_stores = Bytes{stores_.bytes} / work.iterations;
    work.loads = loads_.count / hosted;
    work.stores = stores_.count / hosted;
    if (widest_access_ > 0 && loop_.iterations > 0) {
      const int depth = bound_.kernel.loops[level_].depth;
      const auto splits = [&](const AccessTally& tally, bool stores) {
        const auto accesses = emitted_accesses(bound_, index_, depth, stores, tally.bytes / hosted);
        return tally.vector_bytes / (hosted * sources_.line.value) *
               misaligned_share(accesses, depth, widest_access_);
      };
      work.split_loads = splits(loads_, false);
      work.split_stores = splits(stores_, true);
    }
    work.chases_pointers = std::ranges::any_of(
        source_.accesses, [](const auto& access) { return access.index && access.index->chained; });
  }

  const BoundKernel& bound_;
  const LoopMatch& match_;
  const CostSources& sources_;
  int index_;
  const SourceLoop& source_;
  const BoundLoop& loop_;
  Time steady_, all_;  // If every iteration ran in the steady version; and as they do run.
  Row row_;
  AccessTally loads_, stores_;
  int widest_access_ = 0, level_ = 0;
  CoreWork core_{.iterations = {loop_.iterations}};
  Diagnostics diagnostics_;
};

}  // namespace

CoreOptions plain_core_options(const DataOptions& data) {
  CoreOptions options{.misprediction_rate = choice_at(data.mispredict, {}), .call_prices = data.prices};
  options.branch_probability = choice_at(data.branch, {}).value_or(options.branch_probability);
  return options;
}

LoopCost cost_of(const BoundKernel& bound, int loop, const CostSources& sources) {
  return Coster(bound, loop, sources).run();
}

}  // namespace cyclecast
