// The accesses of a program, each with the loops round it.
#pragma once

#include <functional>
#include <span>
#include <vector>

#include "engine/cache/nest.hpp"

namespace cyclecast {

// Points into the program.
struct Site {
  const Access* access = nullptr;
  std::vector<const Loop*> loops;  // Outermost first.

  [[nodiscard]] int depth() const { return loops.size(); }
};

// In the order of execution. `around` are the loops that enclose the statements.
[[nodiscard]] std::vector<Site> sites_in(std::span<const Statement> statements,
                                         const std::vector<const Loop*>& around = {});
// The loops down to the innermost one of this account; empty if it touches no memory.
[[nodiscard]] std::vector<const Loop*> nest_of(std::span<const Site> sites, int account);
// The trips of each loop, halfway through those round it.
[[nodiscard]] std::vector<std::int64_t> usual_trips(std::span<const Loop* const> loops);

void change_accesses(std::vector<Statement>& body, const std::function<void(Access&)>& change);
// Also removes the loops that are left empty.
void remove_accesses(std::vector<Statement>& body, const std::function<bool(const Access&)>& unwanted);

// The distinct lines that statements touch in one array.
struct ArrayUse {
  Bytes read;  // Zero if they write it before they read it.
  Bytes written;
};

// By array. The statements are outermost ones of a program.
[[nodiscard]] std::vector<ArrayUse> array_uses(std::span<const Statement> statements, int arrays, Bytes line);

}  // namespace cyclecast
