// A trace's call tree as a list, in which each entry knows the loops round it.
#pragma once

#include <vector>

#include "validation/recording/calls.hpp"

namespace cyclecast::recording {

// A loop with calls in it, as reached by one chain of calls.
struct CallingLoop {
  std::string key, line;
  int parent = -1;
  double runs = 0, iterations = 0;
};

// Its figures are totals over the run, except those of a call's own code.
struct Event {
  ObservedCall call;
  std::string context;  // The same for one call site's variants.
  double calls = 0;
  std::int64_t began = 0;
  int loop = -1;  // The innermost round it.
};

struct Unfolded {
  std::vector<CallingLoop> loops;  // Outer before inner.
  std::vector<Event> events;       // In the order in which they began.
  std::vector<wrapping::Note> units;
  std::vector<Unobserved> unobserved;
  std::vector<std::string> link;
};

[[nodiscard]] Unfolded unfold(const Trace& trace);

// A short name for the same thing in every run.
[[nodiscard]] std::string key_for(const std::string& description);

}  // namespace cyclecast::recording
