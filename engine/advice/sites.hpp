// The accesses of a pass, each with the loops round it.
#pragma once

#include <algorithm>
#include <functional>
#include <span>
#include <vector>

#include "engine/cache/nest.hpp"

namespace cyclecast {

// Points into the nests.
struct Site {
  const Access* access = nullptr;
  std::vector<const Loop*> loops;  // Outermost first.

  [[nodiscard]] int depth() const { return loops.size(); }
};

[[nodiscard]] inline bool is_loop(const Statement& statement) {
  return std::holds_alternative<Loop>(statement);
}
[[nodiscard]] inline bool skips_elements(const Access& access, int depth) {
  return std::abs(access.strides[depth]) > access.bytes;
}

// In the order of execution. `around` are the loops that enclose the statements.
[[nodiscard]] std::vector<Site> sites_in(std::span<const Statement> statements,
                                         const std::vector<const Loop*>& around = {});
// Of the last of these nested loops; without any, the outermost statements.
[[nodiscard]] const std::vector<Statement>& body_of(const Nests& nests, std::span<const Loop* const> around);
[[nodiscard]] std::size_t place_of(const Loop* loop, std::span<const Statement> body);
// The trips of each loop, halfway through those round it.
[[nodiscard]] std::vector<std::int64_t> usual_trips(std::span<const Loop* const> loops);

void change_accesses(std::vector<Statement>& body, const std::function<void(Access&)>& change);
// Also removes the loops that are left empty.
void remove_accesses(std::vector<Statement>& body, const std::function<bool(const Access&)>& unwanted);

// The distinct lines that statements touch in one array.
struct ArrayUse {
  Bytes read;  // Zero if they write it before they read it.
  Bytes written;

  [[nodiscard]] Bytes touched() const { return std::max(read, written); }
};

// By array. The statements are outermost ones of a pass.
[[nodiscard]] std::vector<ArrayUse> array_uses(std::span<const Statement> statements, int arrays, Bytes line);

}  // namespace cyclecast
