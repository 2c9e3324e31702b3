// The samples of one job in one child process.
#pragma once

#include <functional>
#include <memory>
#include <optional>
#include <vector>

#include "validation/measurement/counts.hpp"
#include "validation/timing/child.hpp"
#include "validation/timing/sampling.hpp"

namespace cyclecast {

// Calls that are ready to run. One pass is each in turn.
class Subject {
 public:
  virtual ~Subject() = default;
  virtual void run(std::size_t call, std::uint64_t passes) = 0;  // That call's part of so many passes.
  virtual void restore() = 0;
  virtual void evict() = 0;
  [[nodiscard]] virtual std::optional<std::size_t> spoilt_array() const = 0;
};

struct VisitPlan {
  std::size_t calls = 1;
  bool cold = false, counters = false;
  bool fits_caches = true;  // So that it pays to warm them.
  Seconds budget, time_limit;
};

struct VisitResult {
  ChildOutcome outcome;                           // Its step is a call, or -1 while setting up.
  std::vector<std::vector<TimedSample>> samples;  // By call; all have as many.
  std::vector<TimedSample> reference;             // Of a fixed stream from memory.
  std::vector<EventCounts> events;                // By call, for one pass.
  std::optional<std::size_t> spoilt_array;
};

// `prepare` runs in the child, and leaves its thread pinned.
[[nodiscard]] VisitResult visit(const std::function<std::unique_ptr<Subject>()>& prepare,
                                const VisitPlan& plan, const Progress& progress);

}  // namespace cyclecast
