#include "engine/core/steady_state.hpp"

#include <algorithm>
#include <cmath>
#include <deque>

#include "engine/core/pipeline.hpp"

namespace cyclecast {
namespace {

// Even an operation without a slot counts as work, so that every run ends.
double weight_of(const MicroOp& op, const PortModel& model) {
  constexpr double least = 0.1;
  return std::max(least, op.slots + occupancy_of_call(op, model).window);
}

// Hands out whole numbers whose mean is the given one.
class Rounder {
 public:
  int next(double mean) {
    owed_ += mean;
    const double whole = std::round(owed_);
    owed_ -= whole;
    return int(whole);
  }

 private:
  double owed_ = 0;
};

class LoopRunner {
 public:
  LoopRunner(const RunningLoop& loop, Pipeline& pipeline, double& work)
      : loop_(loop),
        code_(*loop.code),
        pipeline_(pipeline),
        work_(work),
        paths_(code_.branching),
        stores_(code_.ops.size()) {
    for (const RunningLoop& inner : loop.inner) inner_.emplace_back(inner, pipeline, work);
  }

  // Returns when its last operation starts.
  double run_trip(bool is_last) {
    const std::vector<int> blocks = paths_.next();
    double start = 0;
    // The buffer fills during the first trips.
    constexpr int trips_to_fill = 2;
    pipeline_.use_loop_buffer(fits_buffer_ && trip_ - first_trip_ >= trips_to_fill);
    for (std::size_t step = 0; step < blocks.size(); ++step) {
      for (const int op : code_.ops_of_block[blocks[step]]) start = run(op);
      const int nested = code_.loop.blocks[blocks[step]].inner_loop;
      for (LoopRunner& inner : inner_) {
        if (inner.code_.number == nested) inner.run_entry();
      }
      const bool ends = step + 1 == blocks.size();
      if (nested < 0 && !(ends && is_last) &&
          code_.branching.takes_branch(blocks[step], ends ? Branching::trip_end : blocks[step + 1]))
        pipeline_.take_branch();
    }
    ++trip_;
    return start;
  }

  void forget_stores() {
    for (auto& instances : stores_) instances.clear();
  }

 private:
  void run_entry() {
    forget_stores();
    first_trip_ = trip_;
    double decided = 0;
    for (int left = std::max(1, trips_.next(loop_.trips)); left > 0; --left) decided = run_trip(left == 1);
    pipeline_.use_loop_buffer(false);
    if (exits_.next(loop_.missed_exits) > 0) pipeline_.mispredict(decided);
  }

  double run(int index) {
    const MicroOp& op = code_.ops[index];
    double stored = 0;
    if (const auto [store, trips] = op.forwarded_from; store >= 0) {
      const auto source = std::ranges::lower_bound(stores_[store], trip_ - trips, {}, &Instance::trip);
      if (source != stores_[store].end() && source->trip == trip_ - trips) stored = source->start;
    }
    const double start = pipeline_.run(op, stored);
    if (op.stores()) stores_[index].push_back({trip_, start});
    work_ += weight_of(op, code_.model);
    return start;
  }

  struct Instance {
    int trip = 0;
    double start = 0;
  };

  const RunningLoop& loop_;
  const TranslatedLoop& code_;
  Pipeline& pipeline_;
  double& work_;
  Branching::Trips paths_;
  std::vector<std::vector<Instance>> stores_;  // By operation.
  std::vector<LoopRunner> inner_;
  Rounder trips_, exits_;
  int trip_ = 0, first_trip_ = 0;
  bool fits_buffer_ = loop_.inner.empty() && loop_.slots_per_trip() < code_.model.loop_buffer + 0.5;
};

}  // namespace

double RunningLoop::entries_into(const RunningLoop& loop) const {
  const auto& blocks = code->loop.blocks;
  const auto block = std::ranges::find(blocks, loop.code->number, &Block::inner_loop);
  return block == blocks.end() ? 0 : code->branching.shares()[block - blocks.begin()];
}

double RunningLoop::slots_per_trip() const {
  double slots = 0;
  for (const MicroOp& op : code->ops)
    slots += code->branching.shares()[op.block] * weight_of(op, code->model);
  for (const RunningLoop& loop : inner) slots += entries_into(loop) * loop.trips * loop.slots_per_trip();
  return slots;
}

std::partial_ordering RunningLoop::operator<=>(const RunningLoop& other) const {
  const auto own =
      std::tie(code, trips, missed_exits) <=> std::tie(other.code, other.trips, other.missed_exits);
  return own != 0 ? own
                  : std::lexicographical_compare_three_way(inner.begin(), inner.end(), other.inner.begin(),
                                                           other.inner.end());
}

CyclesPerTrip steady_state(const RunningLoop& nest) {
  constexpr double windows_to_warm_up = 2, windows_to_time = 6;
  constexpr int most_trips = 100'000;  // Bounds the time if nearly all trips are empty.
  const PortModel& model = nest.code->model;
  Pipeline pipeline(model);
  double work = 0;
  LoopRunner runner(nest, pipeline, work);
  const auto run_for = [&](double windows) {
    const double before = work;
    for (int trip = 0; trip < most_trips && work - before < windows * model.window; ++trip) {
      runner.run_trip(false);
      if (!nest.code->loop.is_function) continue;
      pipeline.forget_registers();
      runner.forget_stores();
    }
    return work - before;
  };
  run_for(windows_to_warm_up);
  const double start = pipeline.retired(), timed = run_for(windows_to_time);
  // By work, since so few trips need not take each path as often as they should.
  return {timed > 0 ? (pipeline.retired() - start) / timed * nest.slots_per_trip() : 0};
}

}  // namespace cyclecast
