// Loop nests with every size bound: all that the cache models see of a program.
#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <variant>
#include <vector>

#include "engine/support/expression.hpp"
#include "engine/support/units.hpp"

namespace cyclecast {

constexpr int max_nest_depth = 12;

// The part of an address that comes from loaded data.
struct Scatter {
  Bytes span;     // It lies somewhere in this many bytes ...
  int depth = 0;  // ... and is drawn anew on each iteration of the loop at this depth.
  // Accesses of one array and one draw share the drawn part, as the members of p[index[i]] do.
  int draw = 0;
  // 0: uniformly random, the worst case. 1: the draws walk through the span once, in order, the best case.
  double locality = 0;

  [[nodiscard]] bool mostly_ordered() const { return locality >= 0.5; }
};

// Touches `bytes` at offset + sum of strides[d] * (counter at depth d), from the line-aligned start of
// `array`.
struct Access {
  int array = 0;
  std::int64_t offset = 0;
  std::array<std::int64_t, max_nest_depth> strides{};
  int bytes = 8;
  bool stores = false, non_temporal = false;
  double share = 1;  // Of the executions of its loop's body.
  std::optional<Scatter> scatter;
  int account = 0;           // Whose traffic this is: an innermost loop, numbered from 0.
  bool approximate = false;  // The strides are means, which prove nothing about dependences.
};

struct Loop;
using Statement = std::variant<Access, Loop>;

struct Loop {
  Expression trips;       // In the counters of enclosing loops. Below zero counts as zero.
  double share = 1;       // Scales all that it does: a data-dependent guard, or a fractional mean trip count.
  bool parallel = false;  // A team splits it into contiguous chunks.
  std::vector<Statement> body;
  double most_members = 0;  // Of a team, that can have a part of it; 0 for one to each trip.
};

// One call of a function, or one pass over a workload.
struct Nests {
  std::vector<Statement> body;
  int arrays = 0, accounts = 0;
};

}  // namespace cyclecast
