// What the OpenACC and `omp target` directives of a source file say.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/support/expression.hpp"
#include "engine/support/position.hpp"

namespace cyclecast {

struct LineRange {
  int first = 0, last = 0;

  [[nodiscard]] bool holds(int line) const { return first <= line && line <= last; }
};

struct MappedArray {
  std::string name;
  bool to_device = false, from_device = false;  // Neither if it is only made there, or is there already.
  bool has_section = false;
  std::optional<Expression> elements;  // Of its section, in the source's names.
};

struct OffloadDirective {
  // Several may hold, as for `acc parallel loop copy(a)`.
  bool computes = false;     // What it covers runs on the device ...
  bool splits = false;       // ... in a kernel for each parallel nest.
  bool finds_loops = false;  // Loops without a directive are parallel if they are independent.
  bool holds_data = false;   // Its arrays are on the device while it lasts.
  bool keeps_data = false;   // They stay after it, or leave with it: `enter data`, `exit data`.
  bool declares = false;     // They are there throughout, wherever it stands.
  bool updates = false;
  int parallel_loops = 0;  // From the loop that follows it, inwards.
  bool is_sequential = false;
  bool is_queued = false;  // async, nowait
  bool all_present = false;

  std::string file;
  LineRange lines;         // From the directive to the end of what it covers.
  int statement_line = 0;  // Where that starts.
  // The first code from its line to this one runs just when it does. 0 at the end of a Fortran block.
  int in_step_until = 0;
  int loop_line = 0;  // Of the Fortran loop round it, whose code does not tell where its `end do` stands.
  // The innermost `if` round it, or its own; and the share of the times that it holds, if its text tells.
  int condition_line = 0;
  bool has_if_clause = false;
  std::optional<double> condition_share;
  std::vector<MappedArray> arrays;

  [[nodiscard]] bool stands_alone() const { return updates || keeps_data; }
};

}  // namespace cyclecast
