// The JSON that a process leaves for `cyclecast record`.
#pragma once

#include <cstdio>

#include "validation/probes/call_tree.hpp"

namespace cyclecast::probes {

struct Process {
  List<Unit> units;
  std::int32_t threads = 1;
  bool stray_threads = false;  // Wrapped code ran on a thread that OpenMP did not start.
};

// Whole numbers only, so that the program's locale cannot matter.
void write_trace(std::FILE* file, const Process& process, const Node& root);

}  // namespace cyclecast::probes
