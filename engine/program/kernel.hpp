// A source function as plain values: its loops, what they touch, and what a caller must supply.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "engine/program/offload_directives.hpp"
#include "engine/program/threads.hpp"
#include "engine/program/variables.hpp"
#include "engine/support/diagnostic.hpp"
#include "engine/support/expression.hpp"
#include "engine/support/operations.hpp"
#include "engine/support/position.hpp"

namespace cyclecast {

struct ValueType {
  enum class Kind { integer, real, pointer, other };
  Kind kind = Kind::other;
  int bytes = 0;
};

// Where a value is when the function is called. It starts as an argument's value or a global's address; each
// offset then replaces it by what is stored that many bytes further on.
struct Home {
  int argument = -1;
  std::string global;  // Its symbol.
  std::vector<std::int64_t> offsets;
};

// A scalar or pointer that the function takes from its caller.
struct Input {
  std::string name;  // As in the source: "n", "grid.nx".
  Home home;
  ValueType type;
  Expression value;  // An integer's value, or a pointer's distance in bytes from the start of `array`.
  int array = -1;    // -1 for a pointer that only leads to other inputs.
};

// A call that hands the function a value, such as atoi or scanf.
struct Reading {
  std::string callee;
  InlineChain origin;             // In the user's code.
  int rank = 0, alike = 1;        // Among the calls of its kind on that line, and how many those are.
  int argument = -1;              // The pointer that it writes through; -1 for its result.
  std::int64_t offset = 0;        // From that pointer.
  bool replaces_default = false;  // The function has a way round it, which a given size rules out.
};

// A scalar or pointer that the function comes by while it runs: from a call, or else from memory.
struct Obtained {
  ValueType type;
  Expression value;  // These two as in an Input.
  int array = -1;
  std::optional<Reading> reading;
  int holder = -1;    // The array that it lies in ...
  Expression offset;  // ... and how many bytes in.
};

struct Array {
  std::string name;
  std::optional<Home> home;  // Of its start; empty if the function makes the array itself.
  ValueType element;
  int row_table = -1;  // For the rows of `double** a`: the array that points to them.
};

// An extent that only spaces the rows of an array: unless given, the smallest that holds what is touched.
struct ImpliedExtent {
  int array = 0;
  Expression unit;  // Bytes.
};

// An array whose content decides what machine code runs, and is taken to be regular: slot i holds first + i *
// step, `member` bytes in. Either pointers into `rows`, or where the rows of a loop that data ends start, or
// how long they are.
struct RowTable {
  static constexpr const char* row_length = "~length";  // The size that stands for that loop's trips.

  int array = 0;
  std::int64_t slot_bytes = 8, member = 0;
  Expression first, step;
  int rows = -1, row_loop = -1;
};

struct Size {
  std::string name;
  bool real = false;  // A floating-point value that a branch compares; bound through comparable().
  std::optional<std::int64_t> usual;  // What the only caller passes, or the language's default.
  bool from_caller = false;
  std::optional<ImpliedExtent> implied;
  bool only_in_clauses = false;      // Of directives, so it may be left open.
  std::vector<std::string> aliases;  // Such as its place among the arguments.
  bool spans_pointers = false;       // The elements between two. The trips of a loop over them give it too.
};

// An integer with the order of the real numbers.
[[nodiscard]] std::int64_t comparable(double value);

struct DataBranch {
  Position position;
  bool skips_all_loops =
      false;                 // Outside the loops, with no loop on one side: an early return or a check ...
  bool loops_run_if = true;  // ... and this outcome leads to them.
  // The tests in its source condition, and whether && joins them rather than ||.
  int parts = 1;
  bool all_must_hold = true;
};

// One way to reach a statement from the head of its loop.
struct Route {
  Expression when = 1;                         // 1 or 0, in sizes and counters.
  std::vector<std::pair<int, bool>> outcomes;  // Of data-dependent branches.

  double share = 1;  // Of the times that those hold, where only counting says how often.

  bool operator==(const Route&) const = default;
};
using Guard = std::vector<Route>;  // They exclude each other.

// The part of an address that comes from loaded data.
struct Index {
  Expression scale;      // Bytes per unit of the index.
  int depth = 0;         // Of the innermost loop in which it changes.
  int draw = 0;          // Equal for equal indices.
  bool chained = false;  // It comes from what the same access gave one iteration earlier.
};

// An index that moves on only when data says so, as the output of a filter does.
struct PackingIndex {
  Expression resting;  // The address if it never did. The access's own is that if it always does.
  int loop = 0;
  int guard = 0;  // Under which that loop moves it; 0 if a comparison is added to it, without a branch.
};

struct SourceAccess {
  int array = 0;
  Expression address;  // Bytes from the array's start, without the index.
  // If the address is affine: its step for each enclosing loop, outermost first.
  std::optional<std::vector<Expression>> strides;
  std::optional<Index> index;
  std::optional<PackingIndex> packing;
  ValueType type;
  bool stores = false, non_temporal = false;
  bool steered = false;  // Data chooses between this address and another.
  bool wraps = false;    // In a loop's first iteration it lies elsewhere, as a periodic neighbour does.
  int guard = 0;
  int order = 0;  // Among the accesses and loops of the kernel.
  Position position;
  bool accumulates = false;  // It stores a sum, product or extreme of what was there and something else.
};

// Arithmetic, a call or a store: what tells one branch arm from another in machine code.
struct Step {
  InlineChain origin;
  int guard = 0;
  Operations operations;
  bool essential = false;  // Changes from one iteration to the next, and repeats no other step.
};

struct SourceLoop {
  Position position;      // In the user's code.
  Position first, last;   // Its extent in the function that holds it ...
  InlineChain context;    // ... which was inlined through these calls.
  int function_line = 0;  // Where that function begins.
  int parent = -1, depth = 0, order = 0;
  std::vector<int> inner_loops;
  int guard = 0;

  std::optional<Expression> trips;    // Empty if they depend on data.
  bool exits_early = false;           // Data may end it before `trips`.
  bool has_mean_trips = false;        // In a binary: data ends it, and `trips` is the mean.
  int region = -1;                    // The parallel region round it, numbered within the kernel.
  std::string library_call;           // It stands for this call, such as memcpy.
  std::optional<Diagnostic> unknown;  // Why it cannot be modelled.

  std::vector<SourceAccess> accesses;  // Its own, not those of inner loops; likewise below.
  std::vector<Step> steps;
  std::vector<std::string> calls;  // To functions whose code is not visible.
  Diagnostics diagnostics;

  std::optional<LoopSharing> sharing;
  std::string carried_variable;  // One that an iteration needs from the one before, reductions aside.
  bool reduces = false;          // It has a reduction in a variable.
};

// An offload directive, as one chain of calls reaches it.
struct DirectiveVisit {
  int directive = 0;
  InlineChain context;
  bool is_exact = true;  // Otherwise the next two are those of its function's start.
  int loop = -1;
  std::optional<Guard> guard;  // Within that loop. Empty if it is too involved.
  // What the directive's names stand for there, as far as that is known.
  std::map<std::string, int> arrays;
  std::map<std::string, Expression> sizes;
};

// Addresses may use this size: a data-dependent loop's mean trip count, times mean_trips_scale.
[[nodiscard]] std::string mean_trips_name(int loop);
constexpr std::int64_t mean_trips_scale = 1024;  // Sizes are integers, and a mean is not.

// A size that the function computes from the lengths of containers, as in `int n = v.size()`.
struct DerivedSize {
  std::string name;
  Expression value;  // In those lengths, which the machine code reads.
  // For `n = last - first`: the arrays of the two pointers. The length is then the bytes between them.
  int first = -1, last = -1;

  static constexpr const char* distance = "~distance";
};

struct Kernel {
  std::string name;    // As in the source.
  std::string symbol;  // In the object file.
  bool exported = true, is_static = false;
  bool has_directives = false;        // Its file has OpenMP worksharing directives.
  std::vector<ValueType> parameters;  // As the ABI passes them; `other` for an object copied to the stack.
  int static_chain = -1;  // Of a contained procedure: the parameter that leads to its host's variables.
  ValueType result;
  std::vector<Input> inputs;
  std::vector<Obtained> obtained;
  std::vector<DerivedSize> derived;

  std::vector<Size> sizes;  // Those that its loops depend on; implied extents last, inner ones first.
  std::vector<Array> arrays;
  std::vector<RowTable> tables;
  std::vector<SourceLoop> loops;     // Outer before inner, in the order of execution.
  std::vector<SourceLoop> left_out;  // The extents of those that are listed under a callee.
  std::vector<Guard> guards;         // The first always holds.
  std::vector<DataBranch> branches;
  std::vector<ParallelRegion> regions;
  Variables variables;
  std::vector<OffloadDirective> offloads;  // All that its sources have.
  std::vector<DirectiveVisit> directive_visits;
  Diagnostics diagnostics;
};

// Those that a size between two pointers ends.
[[nodiscard]] std::vector<const SourceLoop*> loops_over(const Size& range, const Kernel& kernel);

}  // namespace cyclecast
