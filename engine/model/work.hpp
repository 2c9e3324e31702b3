// What the models need to know of a loop and of the cores that run it.
#pragma once

#include <vector>

#include "engine/program/schedule.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

// The longest chain of dependent operations through a trip, or through a whole row if rows are short.
struct DependencyChain {
  Cycles latency;
  Iterations iterations;  // Of that trip or row.
  double in_flight = 0;   // How many such chains the core overlaps; 0 if unknown.
};

enum class ThreadLibrary { llvm, gnu };

// How the trips of a parallel loop reach the members of a team.
struct Handout {
  TeamSchedule schedule = TeamSchedule::fixed;
  double chunk = 0;  // Trips; 0 if none is stated.
  ThreadLibrary library = ThreadLibrary::llvm;
  double entries = 0;  // Into the parallel loop; 0 where another loop inside it pays for the chunks.
  std::vector<double> trip_work;  // At even steps from the first trip to the last; empty if all are alike.
};

struct LoopWork {
  Iterations iterations;  // Behind the traffic that comes with this work.
  IterationsPerCl per_cl;
  CyclesPerIteration overlapping, non_overlapping;  // Of the steady-state machine loop.
  // Remainder iterations, and entering and leaving the loop: extra in-core time, which grows as rows shorten.
  CyclesPerIteration start_up;
  CyclesPerIteration
      busiest;     // The part of the in-core time for which a port or issue is busy; 0 if unknown.
  Iterations row;  // Mean iterations between entering and leaving.
  DependencyChain chain;
  FlopsPerIteration flops;
  BytesPerIteration core_loads, core_stores;  // Between registers and L1.
  int element_bytes = 8;
  int vector_bytes = 8;                      // Of its loads and stores; the element's if scalar.
  double loads = 0, stores = 0;              // Instructions per iteration.
  double split_loads = 0, split_stores = 0;  // Those of them that cross a cache line.
  double whole_line_stores = 1;              // The share of the stored arrays whose lines it fills.
  bool chases_pointers = false;              // Each scattered address waits for the load before it.

  int siblings = 1;  // Hardware threads of a core that share this work.
  bool parallel = false;
  double parallel_trips = 0;       // Of the loop that the team splits: bounds the cores that get work.
  double forks = 0, barriers = 0;  // Behind `iterations`. A fork includes its closing barrier.
  bool serial_build = false;       // Compiled without OpenMP, so one core pays for neither.
  double reductions = 0;           // Counted as the forks are.
  int most_threads = 0;            // That its region asks for; 0 for all.
  Handout handout;
};

enum class Placement { compact, spread };
enum class FirstTouch { parallel, serial };

struct Team {
  int cores = 1;
  Placement placement = Placement::compact;
  FirstTouch first_touch = FirstTouch::parallel;
  int ranks = 1;  // Processes that share the cores equally, each with its own copy of the work.
  int smt = 1;    // Threads on each core.

  [[nodiscard]] int threads() const { return cores > ranks ? cores / ranks : 1; }  // Of one rank.
};

}  // namespace cyclecast
