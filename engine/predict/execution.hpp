// The machine code that one call executes, and which innermost source loop is charged for each part of it.
#pragma once

#include <optional>
#include <vector>

#include "engine/core/options.hpp"
#include "engine/predict/entry.hpp"

namespace cyclecast {

// The own blocks of a machine loop or of a function's body, as one chain of calls runs them.
struct Stretch {
  int frame = 0, machine_loop = 0;
  double trips = 0, entries = 0, instructions = 0;
  BranchWays ways;
};

// What machine code does that the source can vouch for.
struct Output {
  double flops = 0, streamed_bytes = 0, stored_bytes = 0;

  void add(const Output& more, double times = 1) {
    flops += times * more.flops;
    streamed_bytes += times * more.streamed_bytes;
    stored_bytes += times * more.stored_bytes;
  }
};

struct Charge {
  int stretch = 0;
  double share = 0;  // Of its instructions.
  Output all;
  // The part that comes from the loop's own body and not from those round it.
  double own_work = 0;
  Output own;
};

// The calls of memcpy or memset from one place.
struct LibraryRun {
  const control::CallSite* site = nullptr;
  double calls = 0, bytes = 0;
  double other_instructions = 0;  // Of a library that makes these calls.
};

// A call whose code is not at hand.
struct OuterCall {
  const control::CallSite* site = nullptr;
  int stretch = 0, owner = outside_loops;
  double calls = 0;
  std::string_view priced_as;  // Its callee, or what stands for the case.
};

struct LoopExecution {
  std::vector<Charge> charges;
  std::vector<LibraryRun> library;
  bool uncounted = false;  // Some of its code repeats, and nothing says how often.
  bool guessed = false;    // It has a branch on data that the source does not explain.
  bool vector_version_idle = false;
};

struct Execution {
  std::vector<Stretch> stretches;    // By the skeleton's loops.
  std::vector<LoopExecution> loops;  // By source loop; empty but for the innermost.
  std::vector<OuterCall> calls;
  std::vector<Position> uncounted;  // Loops and copies that belong to no source loop.
};

}  // namespace cyclecast
