// The schedules of the stretches that one call executes.
#pragma once

#include "engine/core/scheduler.hpp"
#include "engine/predict/executed.hpp"

namespace cyclecast {

// Refers to its arguments.
class StretchTimes {
 public:
  StretchTimes(const BoundKernel& bound, const Emitted& emitted, const Execution& execution,
               const MachineCode& code, Timetable& timetable);

  // `loop`: the source loop whose branches say how often it mispredicts. Throws Unsupported.
  [[nodiscard]] const Schedule& of(int stretch, int loop) const;
  // The loop or function body that holds it; -1 for a body, and if it never runs.
  [[nodiscard]] int stretch_round(int stretch) const;
  // Its time is in the price of the call that leads to it: the user's, or that of a callee without loops.
  [[nodiscard]] bool is_in_a_price(int stretch) const {
    return in_a_price_[execution_.stretches[stretch].frame];
  }
  // The prices that are assumed for the library's small functions, and the calls that nothing prices. Those
  // of the latter that an innermost loop makes are left to make that loop unknown.
  [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }

 private:
  void add_unlisted(const OuterCall& call);
  [[nodiscard]] bool is_innermost(int owner) const;

  const BoundKernel& bound_;
  const control::Skeleton& skeleton_;
  const Execution& execution_;
  const MachineCode& code_;
  Timetable& timetable_;
  std::vector<bool> in_a_price_;                            // By frame.
  std::map<int, std::map<std::string, Cycles>> overheads_;  // By stretch and symbol.
  Diagnostics diagnostics_;
};

// What the user said of branches and calls, for a loop that no source explains.
[[nodiscard]] CoreOptions plain_core_options(const DataOptions& data);

}  // namespace cyclecast
