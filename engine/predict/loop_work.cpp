#include "engine/predict/loop_work.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "engine/predict/diagnostics.hpp"
#include "engine/predict/row_dependence.hpp"

namespace cyclecast {
namespace {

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
    std::int64_t start = access.offset + (access.strides[depth] < 0 ? access.bytes : 0);
    // The members of interleaved records come in the same vectors.
    if (access.strides[depth] > access.bytes) start -= start % access.strides[depth];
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

double whole_line_share(const BoundKernel& bound, int loop, int depth) {
  std::map<int, double> covered;
  for (const SourceAccess& store : bound.kernel.loops[loop].accesses) {
    if (!store.stores) continue;
    const std::int64_t stride = std::abs(affine_form(store, bound, loop).strides[depth]);
    if (store.index) covered[store.array] += 0;
    if (stride != 0 && !store.index)
      covered[store.array] +=
          bound.share_of(store.guard, loop) * store.type.bytes / static_cast<double>(stride);
  }
  return share_without_gaps(covered);
}

// Counted in glibc 2.36 with AVX2. Up to eight vectors it has no loop, and a longer copy first aligns its
// stores.
double instructions_round_library_loop(const LibraryRun& run) {
  constexpr double of_fill = 16, of_short_copy = 9, of_long_copy = 32, longest_short_copy = 256;
  if (run.site->in_place) return 0;
  if (run.site->service == control::Service::fill) return of_fill;
  return run.bytes > run.calls * longest_short_copy ? of_long_copy : of_short_copy;
}

class Coster {
 public:
  Coster(const BoundKernel& bound, int loop, const LoopShape& shape, const CostSources& sources)
      : bound_(bound),
        shape_(shape),
        sources_(sources),
        index_(loop),
        source_(bound.kernel.loops[index_]),
        loop_(bound.loops[index_]),
        executed_(sources.execution.loops[index_]),
        entries_(shape.steady != nullptr ? stretch_of(*shape.steady).entries : loop_.entries) {}

  LoopCost run() && {
    if (shape_.steady != nullptr) add_steady(*shape_.steady);
    for (const Charge& charge : executed_.charges) add_charge(charge);
    for (const LibraryRun& run : executed_.library) add_library_run(run);
    if (loop_.iterations > 0) add_notes();
    finish(entries_);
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
    void add(Cycles waiting) {
      overlapping += waiting;
      total += waiting;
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

  [[nodiscard]] const Stretch& stretch_of(const Charge& charge) const {
    return sources_.execution.stretches[charge.stretch];
  }

  void add_steady(const Charge& charge) {
    const Stretch& stretch = stretch_of(charge);
    const Schedule& schedule = sources_.times.of(charge.stretch, index_);
    core_.steady = {sources_.code, stretch.machine_loop, {shape_.iterations_per_trip}, schedule.time};
    widest_access_ = schedule.widest_access;
    steady_.add(*schedule.time, charge.share * loop_.iterations / shape_.iterations_per_trip);
  }

  void tally(const Schedule& schedule, double trips) {
    loads_.add(schedule.loads, trips);
    stores_.add(schedule.stores, trips);
    busiest_ += schedule.busiest * Trips{trips};
    // In a short row the remainder may have the most instructions, though vectors move most of the data.
    if (const double moved = trips * (schedule.loads.vector_bytes + schedule.stores.vector_bytes);
        moved > most_in_vectors_) {
      most_in_vectors_ = moved;
      busiest_width_ = schedule.widest_access;
    }
    add_once(diagnostics_, schedule.time->diagnostics);
  }

  void add_charge(const Charge& charge) {
    const Stretch& stretch = stretch_of(charge);
    core_.instructions += charge.share * stretch.instructions;
    if (sources_.times.is_in_a_price(charge.stretch)) return;
    const Schedule& schedule = sources_.times.of(charge.stretch, index_);
    // By instructions, which makes up for rounded shares and for trips that leave halfway.
    const double trips = charge.share * stretch.instructions / schedule.instructions;
    tally(schedule, trips);
    all_.add(*schedule.time, trips);
    all_.add(sources_.overlap[charge.stretch] * charge.share);
    if (shape_.steady == nullptr) return;
    const MachineLoop &own = sources_.code->loops[stretch.machine_loop],
                      &steady = sources_.code->loops[core_.steady->loop];
    if (own.parent == steady.parent && own.inner_loops.empty()) row_.add(*schedule.time, trips / entries_);
    if (stretch.machine_loop != steady.parent) return;
    row_.add(*schedule.time, std::min(1.0, trips / entries_));
    outer_latency_ = std::max(Cycles{}, schedule.time->latency - schedule.time->translated->load_latency);
  }

  void add_library_run(const LibraryRun& run) {
    const auto code = sources_.scheduler.library_code(run.site->service == control::Service::copy);
    const auto loop = static_cast<int>(std::ranges::find(code->loops, false, &MachineLoop::is_function) -
                                       code->loops.begin());
    const Schedule& schedule = sources_.timetable.of(*code, loop, {});
    const double trips = run.bytes / schedule.stores.bytes;
    core_.instructions += trips * schedule.instructions + run.calls * instructions_round_library_loop(run);
    tally(schedule, trips);
    all_.add(*schedule.time, trips);
    // Such integer code is taken to run as fast as it issues.
    core_.instructions += run.other_instructions;
    all_.add(Cycles{run.other_instructions / sources_.timetable.model().issue_width});
    // What only clears or copies an object on the way is not the loop's work.
    if (run.bytes < loop_.iterations) return;
    steady_.add(*schedule.time, trips);
    if (!core_.steady) core_.steady = {code, loop, {loop_.iterations / trips}, schedule.time};
    const auto& origin = source_.library_call.empty() ? says::made_library_call : says::is_library_call;
    add_once(diagnostics_, origin({}, run.site->callee));
    add_once(diagnostics_, says::library_stores({}, run.site->callee));
  }

  void add_notes() {
    const int line = shape_.level < 0 ? 0 : bound_.kernel.loops[shape_.level].position.line;
    if (shape_.reshaping == Reshaping::unrolled)
      diagnostics_.push_back(line > 0 ? says::unrolled_into_loop({}, line) : says::fully_unrolled({}));
    if (shape_.reshaping == Reshaping::interchanged)
      diagnostics_.push_back(says::nest_interchanged({}, line));
    if (shape_.reshaping == Reshaping::jammed) diagnostics_.push_back(says::nest_jammed({}, shape_.copies));
    if (shape_.parts > 1) diagnostics_.push_back(says::loop_split({}, shape_.parts));
    if (!core_.steady) diagnostics_.push_back(says::merged_away({}));
    if (core_.steady && executed_.vector_version_idle && widest_access_ == 0 && executed_.library.empty())
      diagnostics_.push_back(says::vector_version_skipped({}));
    if (executed_.guessed)
      diagnostics_.push_back(says::unexplained_branch(
          {}, 100 * choice_at(bound_.data.branch, {}).value_or(bound_.data.assumed_odds)));
  }

  // A row can start no sooner than the value from the row before it arrives.
  void wait_for_rows(const CoreTime& trip, double entries) {
    const auto dependence = shape_.level == index_ ? row_dependence(bound_, index_) : std::nullopt;
    if (!dependence) return;
    const PortModel& model = trip.translated->model;
    const Cycles forwarding =
        dependence->shifted && busiest_width_ > 0 ? *model.failed_store_forwarding : *model.store_forwarding;
    const Cycles lead = trip.steady * Trips{std::max(0.0, dependence->lead / shape_.iterations_per_trip - 1)};
    const Cycles each = (dependence->after_row ? trip.latency + outer_latency_ : trip.latency) + lead +
                        forwarding - trip.translated->load_latency;
    if (each * entries <= all_.total) return;
    all_.add(each * entries - all_.total);
    diagnostics_.push_back(says::rows_wait_for_each_other({}, dependence->array));
  }

  // A short row is one chain.
  void add_chain(double entries, double hosted) {
    const PortModel& model = sources_.timetable.model();
    if (shape_.steady == nullptr) return;
    const CoreTime& trip = *core_.steady->time;
    wait_for_rows(trip, std::min(entries, loop_.entries));
    DependencyChain& chain = core_.work.chain;
    if (source_.parent < 0 || row_.occupancy.window > model.window) {
      chain = {trip.latency, core_.steady->iterations * Trips{1}, trip.trips_in_flight};
      return;
    }
    chain = {row_.latency, Iterations{hosted / entries}, stretches_in_flight(row_.occupancy, model)};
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

    // Where the outer bodies outweigh the loop, they are its real work and not a refinement. In short rows
    // the steady loop may be the remainder, which is slower than the loop that does the other iterations.
    const Time& main = all_.total > 2 * steady_.total || all_.total < steady_.total ? all_ : steady_;
    work.overlapping = main.overlapping / work.iterations;
    work.non_overlapping = main.non_overlapping / work.iterations;
    work.start_up = std::max(Cycles{}, all_.total - main.total) / work.iterations;
    work.row = {entries > 0 ? std::max(1.0, hosted / entries) : 1};
    work.flops = Flops{flops} / work.iterations;
    work.core_loads = Bytes{loads_.bytes} / work.iterations;
    work.core_stores = Bytes{stores_.bytes} / work.iterations;
    work.loads = loads_.count / hosted;
    work.stores = stores_.count / hosted;
    work.busiest = busiest_ / work.iterations;
    const int depth = bound_.kernel.loops[shape_.level < 0 ? index_ : shape_.level].depth;
    if (loop_.iterations > 0) work.whole_line_stores = whole_line_share(bound_, index_, depth);
    if (busiest_width_ > 0 && loop_.iterations > 0) {
      const auto splits = [&](const AccessTally& tally, bool stores) {
        const auto accesses = emitted_accesses(bound_, index_, depth, stores, tally.bytes / hosted);
        return tally.vector_bytes / (hosted * sources_.line.value) *
               misaligned_share(accesses, depth, busiest_width_);
      };
      work.split_loads = splits(loads_, false);
      work.split_stores = splits(stores_, true);
    }
    work.chases_pointers = std::ranges::any_of(
        source_.accesses, [](const auto& access) { return access.index && access.index->chained; });
  }

  const BoundKernel& bound_;
  const LoopShape& shape_;
  const CostSources& sources_;
  int index_;
  const SourceLoop& source_;
  const BoundLoop& loop_;
  const LoopExecution& executed_;
  double entries_;     // Into the steady machine loop.
  Time steady_, all_;  // If every iteration ran in the steady version; and as they do run.
  Row row_;
  Cycles outer_latency_;  // Of the body round the rows, without its first load.
  AccessTally loads_, stores_;
  int widest_access_ = 0, busiest_width_ = 0;
  double most_in_vectors_ = 0;
  Cycles busiest_;
  CoreWork core_{.iterations = {loop_.iterations}, .reshaping = shape_.reshaping};
  Diagnostics diagnostics_;
};

}  // namespace

double share_without_gaps(const std::map<int, double>& covered) {
  constexpr double whole = 0.999;
  const auto full = std::ranges::count_if(covered, [](const auto& each) { return each.second > whole; });
  return covered.empty() ? 1 : static_cast<double>(full) / static_cast<double>(covered.size());
}

LoopCost cost_of(const BoundKernel& bound, int loop, const LoopShape& shape, const CostSources& sources) {
  return Coster(bound, loop, shape, sources).run();
}

}  // namespace cyclecast
