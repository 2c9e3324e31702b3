#include "engine/frontend/matching/origins.hpp"

#include <algorithm>
#include <span>
#include <tuple>

namespace cyclecast {
namespace {

bool same_line(const Position& a, const Position& b) { return a.line == b.line && a.file == b.file; }

bool lies_in(const Position& position, const SourceLoop& loop) {
  if (position.line < loop.first.line || position.line > loop.last.line || position.file != loop.first.file)
    return false;
  return position.column == 0 || (position >= loop.first && position <= loop.last);
}

// Outlined regions add frames of their own to the calls that the source knows.
template <class Same>
bool passes_through(std::span<const Position> callers, const InlineChain& context, const Same& same) {
  auto next = callers.begin();
  return std::ranges::all_of(context, [&](const Position& call) {
    next = std::find_if(next, callers.end(), [&](const Position& caller) { return same(caller, call); });
    if (next == callers.end()) return false;
    ++next;
    return true;
  });
}

// The greater, the likelier that code at this place is the loop's own.
using Fit = std::tuple<bool, std::ptrdiff_t, bool, Position, int>;

std::optional<Fit> fit_of(const InlineChain& place, const SourceLoop& loop) {
  const auto frame = std::ranges::find_if(place, [&](const Position& at) { return lies_in(at, loop); });
  if (frame == place.end()) return std::nullopt;
  const std::span callers(frame + 1, place.end());
  return Fit{passes_through(callers, loop.context, same_line), std::ssize(callers),
             passes_through(callers, loop.context, std::equal_to{}), loop.first, loop.depth};
}

struct Statement {
  const Position* position = nullptr;
  int guard = 0;
};

}  // namespace

const std::vector<int>& Origins::loops_at(const InlineChain& place) {
  const auto [entry, is_new] = known_.try_emplace(place, std::vector{outside_loops});
  if (!is_new) return entry->second;
  std::optional<Fit> best;
  const auto consider = [&](const SourceLoop& loop, int number) {
    const auto fit = fit_of(place, loop);
    if (!fit || fit < best) return;
    if (fit > best) entry->second.clear();
    best = fit;
    entry->second.push_back(number);
  };
  for (int index = 0; index < std::ssize(kernel_.loops); ++index) consider(kernel_.loops[index], index);
  for (const SourceLoop& loop : kernel_.left_out) consider(loop, listed_elsewhere);
  return entry->second;
}

std::optional<Trace> Origins::trace_of(const Instruction& instruction, int loop) const {
  const SourceLoop& source = kernel_.loops[loop];
  const bool stores = instruction.memory && instruction.memory->stores;
  const bool computes = !stores && (instruction.operations.total() > 0 || !instruction.callee.empty());
  if (!computes && (!instruction.memory || instruction.memory->local)) return std::nullopt;

  std::vector<Statement> statements;
  int element_bytes = computes ? 0 : instruction.memory->bytes;
  for (const Step& step : source.steps) {
    const bool alike = (step.operations.total() > 0) == (instruction.operations.total() > 0);
    if (computes && alike && !step.origin.empty()) statements.push_back({&step.origin.front(), step.guard});
  }
  for (const SourceAccess& access : source.accesses) {
    if (computes || access.stores != stores) continue;
    statements.push_back({&access.position, access.guard});
    if (same_line(access.position, instruction.origin.front())) element_bytes = access.type.bytes;
  }
  const Operations& work = instruction.operations;
  const int lanes = computes ? int(std::max({1.0, work.adds, work.multiplies, work.divides, work.roots}))
                             : std::max(1, instruction.memory->bytes / std::max(1, element_bytes));
  const auto agreed = [&](const auto& same) {
    std::optional<Trace> trace;
    for (const Statement& statement : statements) {
      if (std::ranges::none_of(instruction.origin,
                               [&](const Position& at) { return same(at, *statement.position); }))
        continue;
      if (trace && trace->guard != statement.guard) return std::optional<Trace>();
      trace = Trace{loop, statement.guard, lanes};
    }
    return trace;
  };
  const auto by_line = agreed(same_line);
  return by_line ? by_line : agreed(std::equal_to{});
}

}  // namespace cyclecast
