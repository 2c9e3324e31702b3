// What one child process runs, as plain values: a workload, or one function of a source file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "validation/measurement/arrays.hpp"
#include "validation/measurement/measurement.hpp"

namespace cyclecast {

struct JobCall {
  int index = 0;  // Among the program's calls.
  PlannedCall planned;
  const Call* call = nullptr;
  const Function* callee = nullptr;
  const Artefact* artefact = nullptr;
  std::map<std::string, double> values;  // Of scalars, as the user gave them.

  [[nodiscard]] const Kernel& kernel() const { return *callee->kernel(); }
  // A size that no loop depends on counts as 1.
  [[nodiscard]] std::int64_t value_of(const Expression& expression) const;
};

struct Job {
  std::vector<JobCall> calls;
  std::vector<ArrayNeed> arrays;
  SizeValues sizes;  // By the user's names.

  [[nodiscard]] Bytes footprint() const;
  [[nodiscard]] Bytes memory() const;  // With the values that are kept for restoring.
};

// One for each pass of the plan. Precondition: the trial's input was compiled.
[[nodiscard]] std::vector<Job> jobs_of(const Trial& trial, const Plan& plan);

// Why the job cannot be run, and the cure; empty if it can.
[[nodiscard]] Phrase obstacle_to(const Job& job, bool has_setup, int copies);

// What the default values may do to the job's time.
[[nodiscard]] std::vector<Phrase> doubts_without_setup(const Job& job);

// How far the jobs reach into each global array, by its symbol.
void add_global_extents(const Job& job, std::map<std::string, std::int64_t>& extents);

}  // namespace cyclecast
