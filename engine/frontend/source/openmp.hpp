// OpenMP's parallel loops, read from the calls to its run-time library.
#pragma once

#include <filesystem>
#include <vector>

#include "engine/program/kernel.hpp"

namespace cyclecast {

struct Worksharing {
  Position position;    // Of the directive, or of its loop.
  int region_line = 0;  // Where its parallel region opens; 0 if a caller opens it.
  bool barrier = false;
};

[[nodiscard]] std::vector<Worksharing> read_worksharing(const std::filesystem::path& openmp_ir);

// Marks the loops that the directives apply to. Without any directive, each nest's outermost loop that moves
// through an array counts as parallel.
void mark_parallel_loops(Kernel& kernel, const std::vector<Worksharing>& directives);

}  // namespace cyclecast
