// How the machine loop that does most of a source loop's work goes through its nest.
#pragma once

#include "engine/predict/executed.hpp"

namespace cyclecast {

struct LoopShape {
  const Charge* steady = nullptr;  // Null if no machine loop does much of its work.
  Reshaping reshaping = Reshaping::none;
  int level = 0;   // The source loop that it counts through; -1 for a function's body.
  int copies = 1;  // Of the body, for each iteration of that loop.
  double iterations_per_trip = 1;
  int parts = 1;  // Machine loops that each go through all iterations.
  bool non_temporal = false;
};

// Precondition: the loop is innermost, and runs.
[[nodiscard]] LoopShape shape_of(const BoundKernel& bound, int loop, const Execution& execution,
                                 const MachineCode& code);

// The nearest affine form of an access, with depth 0 at the kernel's outermost loop.
[[nodiscard]] Access affine_form(const SourceAccess& access, const BoundKernel& bound, int loop);

}  // namespace cyclecast
