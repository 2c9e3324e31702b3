// The schedule phase: times of machine loops, remembered so that a new size does not repeat it.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <mutex>

#include "engine/core/core_time.hpp"
#include "engine/core/steady_state.hpp"
#include "engine/machine/target.hpp"

namespace cyclecast {

// Memory instructions of one trip.
struct AccessTally {
  double count = 0, bytes = 0;
  double vector_bytes = 0;  // Of those that move several adjacent elements through the program's data.

  void add(const AccessTally& other, double weight) {
    count += weight * other.count;
    bytes += weight * other.bytes;
    vector_bytes += weight * other.vector_bytes;
  }
};

struct Schedule {
  std::shared_ptr<const CoreTime> time;
  double instructions = 0;  // Of a mean trip.
  AccessTally loads, stores;
  int widest_access = 0;  // Bytes.
  CyclesPerTrip busiest;  // The ports or issue: what no second thread could overlap.
};

// For one port model. May be used from several threads at once.
class Timetable {
 public:
  explicit Timetable(PortModel model) : model_(std::move(model)) {}

  // A callee without a price costs what its body does, if that is in the code. Throws Unsupported.
  [[nodiscard]] const Schedule& of(const MachineCode& code, int loop, const CoreOptions& options);
  // Its loops come from this timetable.
  [[nodiscard]] CyclesPerTrip steady_state_of(const RunningLoop& nest);
  [[nodiscard]] const PortModel& model() const { return model_; }

 private:
  [[nodiscard]] CoreTime timed(const MachineCode& code, int loop, CoreOptions options, int depth) const;

  PortModel model_;
  std::mutex mutex_;
  std::multimap<std::pair<const MachineCode*, int>, std::pair<CoreOptions, Schedule>> known_;
  std::map<RunningLoop, CyclesPerTrip> nests_;
};

class Scheduler {
 public:
  explicit Scheduler(Target target) : target_(std::move(target)) {}

  [[nodiscard]] Timetable& timetable(const PortModel& model);
  // The loops that stand for the C library's: the first of `memcpy` or of `memset`.
  [[nodiscard]] std::shared_ptr<const MachineCode> library_code(bool copies);

 private:
  Target target_;
  std::mutex mutex_;
  std::list<Timetable> timetables_;
  std::shared_ptr<const MachineCode> copy_, fill_;
};

}  // namespace cyclecast
