// What a recording says of a program's whole run. Every figure is a formula in the user's labels.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/program/formula.hpp"
#include "engine/support/diagnostic.hpp"

namespace cyclecast {

using Formulas = std::map<std::string, Formula>;

// A figure whose formula does not meet every run exactly.
struct RoughFit {
  std::string figure;  // For people.
  double miss = 0;     // The largest, as a share.
};

// What one of the program's calls was seen to do.
struct ObservedCall {
  int phase = 0;
  Formula count = 1;  // In one repeat of its phase.
  Formulas sizes;     // With the real numbers that branches compare.
  Formulas turns;     // By array: how many different ones the calls in a row use.
  Formulas branch, mispredict, trips, locality, span;
  Formula allocations, allocated_bytes;  // In one call.
  Formula temporaries;                   // The most blocks that it holds at once and then releases.
  Formula operations;                    // Of its own code, in one call.
  bool in_team = false;                  // The members of a team share its calls.
  std::vector<RoughFit> rough_figures;
};

// A function without source.
struct LibraryUse {
  std::string name;
  Formula calls, nanoseconds;  // On the host.
};

// One rank's calls of one MPI function.
struct MessageUse {
  std::string name;
  Formula calls, nanoseconds;
  std::optional<Formula> bytes;
};

struct Phase {
  Formula repeats = 1;
  Formula touched_bytes;  // Of new pages, in all repeats. The figures below are for one.
  std::vector<LibraryUse> libraries;
  std::vector<MessageUse> messages;
  std::vector<RoughFit> rough_figures;
};

struct WholeRun {
  GivenSizes labels;  // As in the last run.
  // The least and the greatest value that the runs gave each label.
  std::map<std::string, std::set<double>> recorded_at;
  GivenSizes compiled_for;  // The labels that macros of the build follow, as the code has them.
  std::vector<Phase> phases;
  std::vector<ObservedCall> calls;  // By the program's, in the order of their phases.
  int ranks = 1;
  Hertz host_clock;  // Zero if not known.
  Diagnostics diagnostics;
};

// The run's labels, with the values that the user gave to any of them.
[[nodiscard]] GivenSizes labels_under(const WholeRun& run, const GivenSizes& given);
// The first label that the code was compiled for another value of, if any.
[[nodiscard]] std::optional<std::string> miscompiled_label(const WholeRun& run, const GivenSizes& labels);
[[nodiscard]] bool names_label(const WholeRun& run, const std::string& typed, const std::string& label);

// By call: its part of the run's work, judged by operations alone. A memcpy is one operation, so a call
// counts for at least the square of its largest size, and the shares may add up to more than 1.
[[nodiscard]] std::vector<double> shares_of_work(const WholeRun& run, const GivenSizes& labels);

// The label that follows the number of ranks, if the user gave it.
inline constexpr const char* ranks_label = "ranks";

}  // namespace cyclecast
