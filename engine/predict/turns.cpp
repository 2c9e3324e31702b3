#include "engine/predict/turns.hpp"

#include <algorithm>

namespace cyclecast {
namespace {

// Makes room for a new outermost loop. The old one then moves each array by its step.
void move_inwards(std::vector<Statement>& body, const std::map<int, std::int64_t>& steps) {
  for (Statement& statement : body) {
    if (auto* loop = std::get_if<Loop>(&statement)) {
      loop->trips = loop->trips.replaced([](const Expression& counter) {
        return Expression::counter(static_cast<int>(counter.value()) + 1);
      });
      move_inwards(loop->body, steps);
      continue;
    }
    auto& access = std::get<Access>(statement);
    if (steps.contains(access.array)) access.strides.front() = steps.at(access.array);
    std::shift_right(access.strides.begin(), access.strides.end(), 1);
    access.strides.front() = 0;
    if (access.scatter) ++access.scatter->depth;
  }
}

}  // namespace

void take_turns(CallPlan& plan, std::int64_t count, const std::map<int, std::int64_t>& turns) {
  const auto ranges = touched_ranges({plan.statements, static_cast<int>(plan.array_names.size())});
  std::map<int, std::int64_t> steps;
  std::int64_t round = 1;
  for (const auto& [array, different] : turns) {
    if (different < 2) continue;
    steps[array] = ranges[array].end - ranges[array].first;
    round = std::max(round, std::min(count, different));
  }
  if (round == 1) return;
  move_inwards(plan.statements, steps);
  std::get<Loop>(plan.statements.front()).trips = round;
  const std::int64_t rounds = (count + round - 1) / round;
  Loop all{rounds, static_cast<double>(count) / static_cast<double>(rounds * round), false,
           std::move(plan.statements)};
  plan.statements = {std::move(all)};
  for (PlannedLoop& loop : plan.loops) loop.site.nest_lines.insert(loop.site.nest_lines.begin(), 0);
}

}  // namespace cyclecast
