// The one description of the user's code. Source, assembly and workloads all become one, and no later stage
// knows which it was. Plain values, with no LLVM, no machine and no sizes.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "engine/program/binary_function.hpp"
#include "engine/program/choices.hpp"
#include "engine/program/emitted.hpp"
#include "engine/program/kernel.hpp"
#include "engine/program/machine_code.hpp"

namespace cyclecast {

// Loops whose bounds and addresses are known as expressions in the sizes.
struct NestedLoops {
  Kernel kernel;
  OrUnknown<Emitted> emitted;
  std::vector<int> listed;  // The innermost loops, in the order of their lines.
  bool threaded = false;    // Its machine code starts threads.
};

// One machine loop, whose streams are all that is known of its data. Its only size is its number of
// iterations.
struct StreamLoop {
  int loop = 0;  // In the function's code.
  Position position;
  int element_bytes = 8;
  IterationsPerTrip iterations;
  std::vector<IterationsPerTrip> wider_versions;  // It runs only what these leave over.
};

struct Function {
  std::string name;
  std::shared_ptr<const MachineCode> code;
  std::variant<NestedLoops, StreamLoop, BinaryFunction> body;
  Diagnostics diagnostics;  // Those that are not one loop's.

  // What it takes from its caller. Null for a stream loop.
  [[nodiscard]] const Kernel* signature() const {
    const auto* binary = std::get_if<BinaryFunction>(&body);
    return binary == nullptr ? kernel() : &binary->signature;
  }

  // Null without source.
  [[nodiscard]] const Kernel* kernel() const {
    const auto* nests = std::get_if<NestedLoops>(&body);
    return nests == nullptr ? nullptr : &nests->kernel;
  }
};

struct Call {
  std::string name;   // Calls of one name share a row of the report.
  std::string place;  // Where it is stated, for errors.
  int function = 0;
  Expression count = 1;
  bool serial = false;
  bool stays_on_host = false;                 // Even where the machine has an accelerator.
  std::map<std::string, std::string> arrays;  // Argument to named array; others keep their names.
  std::map<std::string, Expression> sizes;
  std::map<std::string, double> values;
  DataOptions data;
};

enum class CallOrder {
  in_turn,  // The calls are one pass, which repeats; each finds in the caches what the others left.
  apart     // Each repeats by itself.
};

struct WholeRun;

struct Program {
  std::string input, title;  // The file as the user named it, and the name that it gives itself, if any.
  std::vector<std::string> commands;  // Compilers and flags.
  std::vector<Function> functions;
  std::vector<Call> calls;
  CallOrder order = CallOrder::apart;

  std::vector<std::pair<std::string, Expression>> sizes;  // Each in those before it.
  std::map<std::string, double> values;
  std::optional<Expression> updates;  // Cell updates per pass.
  DataOptions data;
  std::shared_ptr<const WholeRun> run;  // Of a recording, whose calls it groups into phases; else null.

  [[nodiscard]] const Function& callee(std::size_t call) const { return functions[calls[call].function]; }
};

}  // namespace cyclecast
