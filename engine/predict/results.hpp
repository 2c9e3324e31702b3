// The parts of a prediction.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/model/scaling.hpp"
#include "engine/predict/plan_traffic.hpp"

namespace cyclecast {

enum class BoundBy { core, cache, memory, synchronisation };
[[nodiscard]] std::string_view name_of(BoundBy bound);

// What a loop and a kernel have in common.
struct Timing {
  CyclesPerCl cycles;  // Wall time for the team.
  Seconds seconds;     // Of all repeats of its calls.
  Bottleneck bottleneck;
  BoundBy bound = BoundBy::core;
  double instructions = 0;  // Executed in that time, by all cores.
};

struct LinkUse {
  std::string link;
  BytesPerIteration in, out;
};

struct LoopResult {
  CoreWork core;
  Traffic traffic;
  std::vector<LinkUse> links;  // The same per iteration, without the write-allocates that are evaded.
  Ecm ecm;                     // Of one core, with the traffic of the team.
  TeamTime team;
  Timing timing;

  [[nodiscard]] FlopsPerSecond flop_rate() const;  // As predicted, not the roofline's bound.
};

struct LoopPrediction {
  LoopSite site;
  OrUnknown<LoopResult> result;
  Diagnostics diagnostics;  // Assumptions and notes.

  [[nodiscard]] bool modelled() const { return static_cast<bool>(result); }
  [[nodiscard]] bool runs() const { return result && result->core.work.iterations.value > 0; }
  [[nodiscard]] Seconds seconds() const { return result ? result->timing.seconds : Seconds{}; }
  [[nodiscard]] Cls work() const {
    return runs() ? result->core.work.iterations / result->core.work.per_cl : Cls{};
  }
};

// The calls of one name. Cycles are for one call, per CL of its largest loop.
struct KernelPrediction {
  std::string name;
  std::int64_t calls = 0;
  std::vector<int> loops;
  int main_loop = 0;             // The one that takes longest.
  Cls work;                      // Of all its calls.
  std::optional<Timing> timing;  // Withheld if any part of it is unknown.

  // Of that loop's cycles per CL in the kernel's.
  [[nodiscard]] double weight_of(const LoopPrediction& loop) const {
    return work.value > 0 ? loop.work() / work : 0;
  }
};

struct TimedExtra : Extra {
  Seconds seconds;
};

struct Total {
  Seconds modelled;                // The sum of what is modelled; zero without a size.
  std::optional<Seconds> seconds;  // The same, but withheld if anything is unknown or has no size.
  std::optional<double> updates_per_second;
  std::optional<double> instructions;  // Executed; withheld like `seconds`.
};

struct Prediction {
  std::shared_ptr<const Program> program;
  std::string machine;
  int cores = 1;
  SizeValues sizes;
  bool sized = true;  // As in the plan.
  std::vector<LoopPrediction> loops;
  std::vector<KernelPrediction> kernels;
  Total total;
  Diagnostics diagnostics;         // Those that are not one loop's.
  std::vector<TimedExtra> extras;  // The total includes them.
  int ranks = 1;

  [[nodiscard]] bool complete() const;                                         // Nothing is unknown.
  [[nodiscard]] bool takes_time() const { return total.seconds > Seconds{}; }  // It has a total above zero.
  [[nodiscard]] std::optional<double> share_of(const KernelPrediction& kernel) const;  // Of the total.
};

}  // namespace cyclecast
