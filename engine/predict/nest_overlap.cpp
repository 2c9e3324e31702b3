#include "engine/predict/nest_overlap.hpp"

#include <algorithm>
#include <cmath>

#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

// Branch predictors keep about this many taken branches of history, and so miss the end of a longer loop.
constexpr double longest_predicted_loop = 128;
// In windows. Further from its ends, a row has its steady pace. The ends of a trip that is longer than the
// next make under 1% of it, and a larger pattern would take too long to run.
constexpr double longest_row = 1.5, longest_trip = 60, largest_pattern = 20;
constexpr double least_share = 0.005;  // Of the call's instructions, for a nest to be worth running.

// Nearby sizes then share a run.
double coarsened(double trips) {
  constexpr int significant_bits = 5;
  const double unit = std::ldexp(1, std::ilogb(trips) + 1 - significant_bits);
  return std::round(trips / unit) * unit;
}

double missed_exits_of(const BoundKernel& bound, const SourceLoop& counted, const Stretch& stretch) {
  if (!counted.trips || counted.exits_early || counted.has_mean_trips)
    return choice_at(bound.data.mispredict, counted.position).value_or(bound.data.unpredictable_share());
  return stretch.trips > stretch.entries * longest_predicted_loop ? 1 : 0;
}

class NestTimer {
 public:
  NestTimer(const BoundKernel& bound, const Execution& execution, const std::vector<LoopShape>& shapes,
            const StretchTimes& times, Timetable& timetable)
      : stretches_(execution.stretches),
        timetable_(timetable),
        parts_(stretches_.size()),
        extra_(stretches_.size()) {
    for (int loop = 0; loop < std::ssize(execution.loops); ++loop) {
      for (const Charge& charge : execution.loops[loop].charges) find_time(charge.stretch, loop, times);
      if (const LoopShape& shape = shapes[loop]; shape.steady != nullptr && shape.level >= 0) {
        const int stretch = shape.steady->stretch;
        parts_[stretch].missed_exits =
            missed_exits_of(bound, bound.kernel.loops[shape.level], stretches_[stretch]);
      }
    }
    for (int stretch = 0; stretch < std::ssize(stretches_); ++stretch) {
      instructions_ += stretches_[stretch].instructions;
      if (const int outer = times.stretch_round(stretch); outer >= 0 && stretches_[stretch].trips > 0)
        parts_[outer].inner.push_back(stretch);
    }
  }

  std::vector<Cycles> run() && {
    // Inner loops have higher numbers.
    for (auto stretch = int(parts_.size()); stretch-- > 0;) {
      if (parts_[stretch].time != nullptr) settle(stretch);
    }
    return std::move(extra_);
  }

 private:
  struct Part {
    const CoreTime* time = nullptr;
    double missed_exits = 0;
    std::vector<int> inner;
    // These include the inner loops.
    Cycles all;
    double slots = 0, instructions = 0;
    std::optional<RunningLoop> pattern;  // With long rows cut short.
    CyclesPerTrip pattern_time;
  };

  void find_time(int stretch, int loop, const StretchTimes& times) {
    if (parts_[stretch].time != nullptr || times.is_in_a_price(stretch) || stretches_[stretch].entries <= 0)
      return;
    try {
      parts_[stretch].time = times.of(stretch, loop).time.get();
    } catch (const Unsupported&) {
      return;  // The loop that is charged for it reports that.
    }
  }

  // So that each stretch of the nest bears a part that matches its time.
  void spread(int stretch, double share) {
    if (parts_[stretch].time == nullptr) return;
    extra_[stretch] +=
        (parts_[stretch].time->steady * Trips{stretches_[stretch].trips} + extra_[stretch]) * share;
    for (const int inner : parts_[stretch].inner) spread(inner, share);
  }

  void settle(int number) {
    Part& part = parts_[number];
    const Stretch& stretch = stretches_[number];
    const TranslatedLoop& code = *part.time->translated;
    RunningLoop pattern{&code};
    part.all = part.time->steady * Trips{stretch.trips};
    part.slots = pattern.slots_per_trip() * stretch.trips;
    part.instructions = stretch.instructions;
    Cycles cut_off;  // What the pattern leaves out.
    bool whole = true;
    for (const int index : part.inner) {
      Part& inner = parts_[index];
      const Stretch& row = stretches_[index];
      whole = whole && inner.pattern;
      if (inner.time == nullptr) continue;
      const Cycles exits = *code.model.misprediction * (inner.missed_exits * row.entries);
      extra_[index] += exits;
      part.all += inner.all + exits;
      part.slots += inner.slots;
      part.instructions += inner.instructions;
      if (!inner.pattern) continue;
      RunningLoop& kept = pattern.inner.emplace_back(*inner.pattern);
      const double enough = std::ceil(longest_row * code.model.window / std::max(1.0, kept.slots_per_trip()));
      kept.trips = std::min(coarsened(std::max(1.0, row.trips / row.entries)), enough);
      kept.missed_exits = inner.missed_exits;
      cut_off +=
          inner.all - inner.pattern_time * Trips{kept.trips * pattern.entries_into(kept) * stretch.trips};
    }
    const double window = code.model.window;
    const bool worth_running = whole && part.instructions >= least_share * instructions_ &&
                               part.slots <= longest_trip * window * stretch.trips &&
                               pattern.slots_per_trip() <= largest_pattern * window;
    if (!part.inner.empty() && !worth_running) return;
    part.pattern_time = part.inner.empty() ? part.time->steady : timetable_.steady_state_of(pattern);
    part.pattern = std::move(pattern);
    if (part.inner.empty() || part.all.value <= 0) return;
    const Cycles run = std::max(Cycles{}, part.pattern_time * Trips{stretch.trips} + cut_off);
    spread(number, run / part.all - 1);
    part.all = run;
  }

  const std::vector<Stretch>& stretches_;
  Timetable& timetable_;
  std::vector<Part> parts_;
  std::vector<Cycles> extra_;
  double instructions_ = 0;
};

}  // namespace

std::vector<Cycles> nest_overlap(const BoundKernel& bound, const Execution& execution,
                                 const std::vector<LoopShape>& shapes, const StretchTimes& times,
                                 Timetable& timetable) {
  return NestTimer(bound, execution, shapes, times, timetable).run();
}

}  // namespace cyclecast
