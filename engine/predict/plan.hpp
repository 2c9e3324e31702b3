// An input with its sizes bound and its machine loops scheduled: all that evaluation needs. A what-if changes
// a copy of it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/cache/nest.hpp"
#include "engine/core/core_time.hpp"
#include "engine/model/work.hpp"
#include "engine/program/kernel.hpp"

namespace cyclecast {

// The steady-state version of a loop in machine code.
struct MachineVersion {
  std::shared_ptr<const MachineCode> code;
  int loop = 0;
  IterationsPerTrip iterations;
  std::shared_ptr<const CoreTime> time;

  [[nodiscard]] const std::vector<Instruction>& instructions() const {
    return code->loops[loop].instructions;
  }
};

// An innermost loop in one call.
struct PlannedLoop {
  int call = 0;
  int source_loop = -1;  // In the call's kernel; -1 for assembly.
  std::string function;
  Position position;
  std::string unsupported;  // The reason; if there is one, what follows may be incomplete.

  int account = 0;          // In the call's program.
  Iterations iterations;    // In one call.
  bool sized = true;        // False for assembly without sizes, which has rates but no run time.
  FlopsPerIteration flops;  // Of its own body.
  LoopWork work;            // For all repeats of the call.
  std::optional<MachineVersion> steady;
  std::vector<std::string> notes;  // What the compiler did to it.
  std::vector<std::string> assumptions;
  std::vector<int> nest_lines;  // Of its loops in the program, by depth; 0 for the loop over repeats.
};

struct ByteRange {
  std::int64_t first = 0, end = 0;
};

struct PlannedCall {
  std::string name;  // Of its row in the report.
  int program = 0;
  std::size_t first_statement = 0, statements = 0;  // Its part of the program's body.
  std::int64_t count = 1;                           // Above 1, that part is one loop over the repeats.
  SizeValues sizes;                                 // By the kernel's names.
  std::vector<int> arrays;                          // The kernel's arrays in the program.
  bool returns_value = false;
};

struct PlannedProgram {
  Program program;
  std::vector<std::string> array_names;
};

struct Plan {
  // A workload is one program. Each function of a source file is its own, as they need not run in turn.
  std::vector<PlannedProgram> programs;
  std::vector<PlannedCall> calls;
  std::vector<PlannedLoop> loops;
  SizeValues sizes;  // By the user's names.
  std::optional<double> updates;
  std::vector<std::string> assumptions;
};

// The bytes of each array that a program touches, from the array's start.
[[nodiscard]] std::vector<ByteRange> touched_ranges(const Program& program);

}  // namespace cyclecast
