// A program with its sizes bound and its machine code scheduled: all that evaluation needs. A what-if changes
// a copy of it.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/cache/nest.hpp"
#include "engine/core/core_time.hpp"
#include "engine/model/work.hpp"
#include "engine/predict/device/device_share.hpp"
#include "engine/program/program.hpp"

namespace cyclecast {

// How the compiler changed the order of a nest.
enum class Reshaping { none, unrolled, interchanged, jammed };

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
struct LoopSite {
  int call = 0;
  std::optional<int> source_loop;  // In the callee's kernel, if it has one.
  int account = 0;                 // In the call's nests.
  std::string function;
  Position position;
  std::vector<int> nest_lines;  // Of its loops in the nests, by depth; 0 for the loop over repeats.
};

// What the loop gives a core to do.
struct CoreWork {
  Iterations iterations;    // In one call.
  FlopsPerIteration flops;  // Of its own body.
  LoopWork work;            // For all repeats of the call.
  double instructions = 0;  // Likewise, with those of callees and of the loops round it.
  std::optional<MachineVersion> steady;
  Reshaping reshaping = Reshaping::none;
  // Why it was refused, if this is only an estimate from its operations.
  std::optional<Diagnostic> estimated;
  std::optional<DeviceShare> device;  // If the machine has an accelerator, and the loop is known as a nest.
};

struct PlannedLoop {
  LoopSite site;
  OrUnknown<CoreWork> core;
  Diagnostics diagnostics;  // Assumptions and notes.

  [[nodiscard]] bool runs() const { return core && core->work.iterations.value > 0; }
};

struct ByteRange {
  std::int64_t first = 0, end = 0;
};

struct PlannedCall {
  int pass = 0;
  std::size_t first_statement = 0, statements = 0;  // Its part of that pass.
  std::int64_t count = 1;                           // Above 1, that part is one loop over the repeats.
  SizeValues sizes;                                 // By the kernel's names.
  std::vector<int> arrays;                          // The kernel's arrays in the pass.
  bool known = true;                                // Nothing outside its loops is unknown.
  double weight = 1;                // How often its part of the pass runs. Its loops' work includes this.
  double error_of_fits = 0;         // Of a recording's counts at these sizes, as the logarithm of a factor.
  std::vector<Transfer> transfers;  // That its offload directives make.
  std::vector<int> resident;        // The pass's arrays that those find on the device.
};

// Calls that run in turn, as the cache models see them.
struct Pass {
  Nests nests;
  std::vector<std::string> array_names;
  bool cold = false;  // It runs once, whatever the conditions say.
};

// Work of a whole run that is no loop's.
struct Extra {
  enum class Kind { library, page_faults, allocations, messages };
  Kind kind = Kind::library;
  std::string name;
  double count = 0;     // Calls, pages or messages.
  Cycles cycles;        // What follows the core's clock ...
  Seconds waiting;      // ... and what does not.
  Bytes bytes;          // Of messages.
  bool shared = false;  // The team splits it; for messages, all ranks take part.
};

struct Plan {
  std::shared_ptr<const Program> program;
  std::vector<Pass> passes;
  std::vector<PlannedCall> calls;  // By the program's.
  std::vector<PlannedLoop> loops;
  SizeValues sizes;   // By the user's names.
  bool sized = true;  // False for stream loops without a size, which have rates but no run time.
  std::optional<double> updates;
  Diagnostics diagnostics;  // Those that are not one loop's.
  std::vector<Extra> extras;
};

// The bytes of each array that nests touch, from the array's start.
[[nodiscard]] std::vector<ByteRange> touched_ranges(const Nests& nests);

}  // namespace cyclecast
