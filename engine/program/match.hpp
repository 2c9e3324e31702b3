// Which machine loops run a source loop, and how many of its iterations each trip does.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/support/diagnostic.hpp"

namespace cyclecast {

// A machine loop and the source loop that it counts through.
struct MatchedLoop {
  int loop = 0;
  int level = 0;                               // -1: the function's body.
  double share = 1;                            // Of its time, where it runs several source loops.
  std::vector<std::vector<int>> block_guards;  // By block: the guards of the source's steps in it.
  std::vector<std::string> foreign_calls;      // In a function's body, but outside the source loop.
};

// One of the forms that the compiler made of an innermost source loop: vector, unrolled, remainder. Its level
// is an outer loop if the innermost was unrolled or interchanged.
struct Version : MatchedLoop {
  int step = 1;    // Iterations of `level` per trip.
  int copies = 1;  // Of the innermost body per such iteration: full unrolling, or jamming.
  bool vector = false, non_temporal = false;
  bool needs_unit_stride = false;   // The compiler's special case for run-time strides of one element.
  int part = 0;                     // Versions of different parts all run: the compiler split the loop.
  std::vector<MatchedLoop> around;  // The machine loops round it, from the inside out.
};

struct LibraryCall {
  std::string name;  // "memcpy", "memmove" or "memset".
  int bytes = 8;     // Stored per iteration.
};

enum class Reshaping { none, unrolled, interchanged, jammed };

struct LoopMatch {
  std::vector<Version> versions;  // Vector before scalar, then most iterations per trip first.
  std::vector<LibraryCall> library_calls;
  Reshaping reshaping = Reshaping::none;
  std::optional<Diagnostic> unknown;
};

}  // namespace cyclecast
