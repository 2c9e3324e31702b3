// From samples to a measurement. Nothing here runs a kernel.
#pragma once

#include <string>
#include <vector>

#include "validation/measurement/measurement.hpp"
#include "validation/measurement/visit.hpp"

namespace cyclecast {

// All visits of one job.
struct JobRecord {
  std::vector<std::string> rows;                  // By call: the kernel that it belongs to.
  std::vector<std::vector<TimedSample>> samples;  // By call; all have as many.
  std::vector<EventCounts> events;                // By call.
  std::vector<TimedSample> reference;
  Phrase failure;

  void add(const VisitResult& visit, double scale = 1);  // Times and counts are multiplied by `scale`.
};

// Whether another hardware thread had the core for nearly all of its samples, though they are short enough to
// fit in the spells between.
[[nodiscard]] bool awaits_free_core(const JobRecord& job, Cycles free_issue);

// What went wrong, and the cure; empty if the child finished. `culprit` is what was running.
[[nodiscard]] Phrase failure_of(const ChildOutcome& outcome, const std::string& culprit, Seconds time_limit);

[[nodiscard]] Measurement summarise(Explanation explanation, const std::vector<JobRecord>& jobs,
                                    const Team& team, Cycles free_issue = {});

}  // namespace cyclecast
