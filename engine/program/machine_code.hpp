// Machine code as plain values: loops, their blocks, and how each memory operand moves from trip to trip.
#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "engine/support/operations.hpp"
#include "engine/support/position.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {

enum class Motion {
  fixed,          // The same address on every trip.
  constant_step,  // Moves by `step` bytes.
  runtime_step,   // Moves by an amount that is the same on every trip, but not in the code.
  irregular       // Follows loaded data (index arrays, pointer chasing), or is not affine in the trip.
};

struct MemoryOperand {
  bool loads = false, stores = false, non_temporal = false;
  bool gathers = false;  // Or scatters: lanes lie apart. Regular only if the index vector stays the same.
  bool local = false;    // A spill or a literal constant, not the program's data.
  Motion motion = Motion::fixed;
  std::int64_t step = 0;
  int stream = 0;           // Operands of one stream lie a constant distance apart ...
  std::int64_t offset = 0;  // ... which is the difference of their offsets.
  // With a runtime step: the stream that was at this address one trip earlier, if any, and its offset there.
  int earlier_stream = -1;
  std::int64_t earlier_offset = 0;
  int bytes = 0;          // Moved by one execution, all lanes together.
  int element_bytes = 0;  // 0 where the instruction does not tell.
};

struct Instruction {
  std::string text;
  InlineChain origin;  // Empty without debug information.
  int block = 0;
  Operations operations;
  int vector_bytes = 0;  // Width of a packed operation; 0 if scalar.
  std::optional<MemoryOperand> memory;
  std::string callee;  // Of a call or a tail call; "*" if indirect.
  bool branches = false;
};

// An access that moves through the program's data.
[[nodiscard]] inline bool moves_data(const Instruction& instruction) {
  return instruction.memory && !instruction.memory->local && instruction.memory->motion != Motion::fixed;
}

// It takes part in an update that other threads see whole.
[[nodiscard]] inline bool is_atomic(const Instruction& instruction) {
  return starts_with_any(instruction.text, {"lock", "cas", "stxr", "stlxr", "ldadd", "ldset", "ldeor"}) ||
         instruction.callee.starts_with("__aarch64_");
}

struct Block {
  std::vector<int> successors;  // Within one trip: no back edges, no exits.
  bool ends_trip = false;       // Has a back edge or, in a function's body, returns.
  bool exits = false;           // Has an edge out of the loop.
  bool tests_data = false;  // Its branch follows loaded or computed values, not just counters and invariants.
  bool on_every_trip = true;
  int inner_loop = -1;  // The block stands for this nested loop, and has no instructions.
};

// A natural loop, or the body of a function, which is the root of that function's loops. Paths that are taken
// never to run are left out: the errno path of a square root, those for NaNs, and those that end in abort()
// or a throw.
struct MachineLoop {
  std::string symbol;  // Of the function.
  std::string label;   // In assembly text: the marked region's name, else the label of the loop's head.
  int line = 0;        // In assembly text: of the loop's head.
  bool is_function = false;
  int parent = -1;
  std::vector<int> inner_loops;
  std::vector<Block> blocks;                // In topological order; the first is the head.
  std::vector<Instruction> instructions;    // Its own, block by block; not those of inner loops.
  std::vector<std::int64_t> counter_steps;  // Per trip, of the registers that the exit test compares.
};

struct DecodedCode;  // LLVM's view of the same instructions, for engine/core.

struct MachineCode {
  std::vector<MachineLoop> loops;  // Outer before inner.
  std::vector<int> marked;         // In assembly text with markers: the loops or regions that they select.
  std::shared_ptr<const DecodedCode> decoded;
};

}  // namespace cyclecast
