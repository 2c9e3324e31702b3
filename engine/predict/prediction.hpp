// The result of a prediction, ready to be formatted.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/model/offload.hpp"
#include "engine/model/roofline.hpp"
#include "engine/model/scaling.hpp"
#include "engine/predict/plan.hpp"

namespace cyclecast {

struct LinkUse {
  std::string link;
  BytesPerIteration in, out;
  CyclesPerCl cycles;
  // With index arrays: in plus out if the indices run in order, and if they are random.
  std::optional<BytesPerIteration> best, worst;
};

struct LevelTime {
  std::string level;
  CyclesPerCl textbook, refined;
};

struct ScalingPoint {
  int cores = 1;
  CyclesPerCl cycles;
  double speed_up = 1;
};

struct SizeLimit {
  std::string size;
  std::int64_t largest = 0;  // With the other sizes as they are.
};

struct CacheFit {
  std::string cache;
  bool holds = false;
  std::vector<SizeLimit> limits;
};

struct DataReuse {
  int depth = 0;  // Of the loop that carries it; -1: between nests or calls.
  int line = 0;   // Of that loop; 0 if it has none.
  Bytes needed;
  BytesPerIteration saved;
  std::vector<CacheFit> caches;
};

// What a loop and a kernel have in common.
struct Timing {
  CyclesPerCl cycles;  // Wall time for the team.
  Seconds seconds;     // Of all repeats of its calls.
  std::string bottleneck;
  std::string bound;                  // The same in a word: "core", "cache", "memory" or "synchronisation".
  std::vector<LevelTime> levels;      // On one core, with the data in each level.
  std::vector<ScalingPoint> scaling;  // From one core to the whole machine.
  std::optional<int> saturation;      // The first core count at which a shared link is saturated.
};

struct LoopPrediction : PlannedLoop, Timing {
  std::string verdict;  // The bottleneck as a sentence.
  Traffic traffic;
  std::vector<LinkUse> links;
  Ecm ecm;      // Of one core, with the traffic of the team.
  Hertz clock;  // Behind its cycles.
  CyclesPerCl synchronisation;
  Roofline roofline;
  FlopsPerSecond flop_rate;  // As predicted, not the roofline's bound.
  std::vector<DataReuse> reuses;

  [[nodiscard]] bool modelled() const { return unsupported.empty(); }
  [[nodiscard]] bool runs() const { return modelled() && work.iterations.value > 0; }
};

// The calls of one name. Cycles are for one call, per CL of its largest loop.
struct KernelPrediction : Timing {
  std::string name;
  std::int64_t calls = 0;
  std::vector<int> loops;
  int main_loop = 0;  // The one that takes longest.
  Cls work;           // Of all its calls.
  bool complete = true;
  double share = 0;  // Of the total time.
  double socket_speed_up = 1;
};

struct OffloadPrediction {
  std::string device;
  DeviceTime time;
  double launches = 0;
  int host_cores = 1;                     // The host's fastest team ...
  Seconds host;                           // ... and its time.
  double speed_up = 0;                    // Of the device, with resident arrays, over that team.
  std::string size;                       // The size that was varied; empty if none could be.
  std::optional<std::int64_t> pays_from;  // Its value from which the device wins.
};

struct Prediction {
  std::string input, title;  // The title is a workload's name.
  bool is_workload = false;
  std::string machine, machine_description;
  Hertz clock;
  int cores = 1, socket_cores = 1;
  std::vector<std::string> levels;       // "L1" to "MEM".
  std::vector<std::string> overlapping;  // The ECM terms that overlap with the others: "T_nOL" and links.
  SizeValues sizes;
  std::vector<std::string> commands;  // Compilers and flags.

  std::optional<Seconds> seconds;  // Withheld if a loop is not modelled or has no size.
  std::optional<double> updates_per_second;
  std::string verdict;            // Where the time goes, as a sentence.
  std::vector<double> speed_ups;  // Of the total, from one core to the whole machine.
  std::vector<LoopPrediction> loops;
  std::vector<KernelPrediction> kernels;
  std::optional<OffloadPrediction> offload;
  std::vector<std::string> assumptions;  // Those that are not one loop's.

  [[nodiscard]] bool complete() const;  // Every loop is modelled.
};

}  // namespace cyclecast
