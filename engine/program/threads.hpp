// What a kernel's OpenMP directives say. Their clauses are expressions in its sizes and counters.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/program/schedule.hpp"
#include "engine/support/expression.hpp"
#include "engine/support/position.hpp"

namespace cyclecast {

constexpr const char* team_size_name = "~team";  // The size that stands for omp_get_max_threads().

// A clause's value; empty if data decides it.
using Clause = std::optional<Expression>;

// Something that the whole team does at once.
struct TeamEvent {
  enum class Kind { fork, barrier, reduction };
  Kind kind = Kind::fork;
  int within = -1;      // The loop in whose body it stands, if any ...
  Expression when = 1;  // ... and its condition there.
  int after = -1;       // The last loop that the team shared before it, if any.
};

struct ParallelRegion {
  Position position;               // Line 0 if a caller opens it.
  Clause active = Expression(1);   // `if`
  Clause threads = Expression(0);  // `num_threads`; 0 for as many as there are cores.
  std::vector<TeamEvent> events;
};

struct LoopSharing {
  TeamSchedule schedule = TeamSchedule::fixed;
  Clause chunk = Expression(0);  // 0 if none is stated.
  int collapsed = 1;             // The loops whose trips are shared as one, from this one inwards.
  bool by_hand = false;          // No directive shares it: its bounds follow from the thread's number.
};

}  // namespace cyclecast
