// A prediction with all that a full report shows beside it: the same loops with their data in each level, on every
// team, and at other sizes. Costs hundreds of evaluations.
#pragma once

#include "engine/model/offload.hpp"
#include "engine/model/roofline.hpp"
#include "engine/predict/planner.hpp"
#include "engine/predict/prediction.hpp"

namespace cyclecast {

// On one core, with the data in this level.
struct LevelTime {
  std::string level;
  CyclesPerCl textbook, refined;
};

struct ScalingPoint {
  int cores = 1;
  CyclesPerCl cycles;
  double speed_up = 1;
};

struct Scaling {
  std::vector<ScalingPoint> points;  // From one core to the whole machine.
  std::optional<int> saturation;     // The first core count at which a shared link is saturated.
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

// In plus out, if the indices run in order and if they are random.
struct TrafficRange {
  BytesPerIteration best, worst;
};

// All empty for a loop that is unknown.
struct LoopDetails {
  std::vector<LevelTime> levels;
  Scaling scaling;
  Roofline roofline;
  std::vector<DataReuse> reuses;
  std::vector<TrafficRange> ranges;  // By link; empty without index arrays.
};

struct KernelDetails {
  std::vector<LevelTime> levels;
  Scaling scaling;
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

struct Explanation {
  Prediction prediction;  // With further diagnostics: on the machine, the conditions and breaks nearby.
  Machine machine;
  std::vector<LoopDetails> loops;      // By the prediction's,
  std::vector<KernelDetails> kernels;  // as are these.
  std::vector<double> speed_ups;       // Of the total, from one core to the whole machine.
  std::optional<OffloadPrediction> offload;
};

// Throws InputError.
[[nodiscard]] Explanation explain(const Planner& planner, const Machine& machine, const Conditions& conditions);

}  // namespace cyclecast
