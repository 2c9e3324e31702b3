// A program laid flat, with what is known of its loops and accesses before any counter has a value.
#pragma once

#include <array>
#include <vector>

#include "engine/cache/nest.hpp"

namespace cyclecast {

using Counters = std::array<std::int64_t, max_nest_depth>;

// The accesses of one block of statements that move together, less than a line apart.
struct Reference {
  Access access;  // It `stores` only if a store is what fetches its lines.
  // A second copy of a store, on an array of its own that takes no room. Its misses are the write-backs.
  bool dirties = false;
  bool common = true;                        // The cores of a team do not divide its data among them.
  int depth = 0;                             // How many loops enclose it ...
  std::array<int, max_nest_depth> scopes{};  // ... and which.
  std::uint32_t governing = 0;               // Bit d: the trips of one of them depend on counter d.
  int parallel_depth = max_nest_depth;
  int sweep_depth = 0;  // If scattered: the loop whose one run walks through the span once ...
  double draws = 1;     // ... in this many draws.

  [[nodiscard]] int scope() const { return depth > 0 ? scopes[depth - 1] : 0; }
};

// A loop, or a block of accesses between loops.
struct Part {
  int scope = -1;          // -1: a block.
  int first = 0, end = 0;  // Its references.
};

// The body of a loop, or of the program.
struct Scope {
  const Loop* loop = nullptr;
  int depth = -1;
  int first = 0, end = 0;  // Its references.
  int end_scope = 0;       // The scopes inside follow it, up to this one.
  std::vector<Part> parts;
  bool innermost = true;
  bool repeats = false;   // Neither it nor a loop around it moves any address inside it.
  bool reshapes = false;  // Trip counts inside depend on its counter.
  bool shears = false;    // It moves references to one array at different speeds.
};

struct Outline {
  std::vector<Scope> scopes;  // The program first.
  std::vector<Reference> references;
  int arrays = 0;  // The program's. Array a + arrays is the one that stores to array a dirty.

  // Refers to `program`, which must outlive it.
  Outline(const Nests& program, Bytes line);

  [[nodiscard]] const Loop& loop_of(const Reference& reference, int depth) const {
    return *scopes[reference.scopes[depth]].loop;
  }
};

// The outermost of `loops`, which enclose a scattered access, that continues one walk through its span.
[[nodiscard]] int sweep_depth(const Access& access, std::span<const Loop* const> loops);
// How often the access draws an address in one run of that loop, on average.
[[nodiscard]] double draws_per_sweep(const Access& access, std::span<const Loop* const> loops);
// Whether the loop at `depth` with this body moves an address or changes a trip count.
[[nodiscard]] bool moves_anything(const std::vector<Statement>& body, int depth);

}  // namespace cyclecast
