#include "validation/measurement/copies.hpp"

#include <algorithm>

#include "validation/timing/buffer.hpp"

namespace cyclecast {
namespace {

// Puts the statements inside one more loop, which steps from one copy of each array to the next.
void nest_in_copies(std::vector<Statement>& body, const std::vector<ByteRange>& ranges) {
  for (Statement& statement : body) {
    if (auto* const access = std::get_if<Access>(&statement)) {
      std::shift_right(access->strides.begin(), access->strides.end(), 1);
      const ByteRange range = ranges[access->array];
      access->strides.front() = ((range.end - range.first) / small_page + 2) * small_page;
      if (access->scatter) ++access->scatter->depth;
      continue;
    }
    Loop& loop = std::get<Loop>(statement);
    loop.parallel = false;
    loop.trips = loop.trips.replaced([](const Expression& leaf) -> std::optional<Expression> {
      if (leaf.kind() != Expression::Kind::counter) return std::nullopt;
      return Expression::counter(static_cast<int>(leaf.value()) + 1);
    });
    nest_in_copies(loop.body, ranges);
  }
}

}  // namespace

Plan with_copies(Plan plan, int copies) {
  for (auto& [nests, names, cold] : plan.passes) {
    nest_in_copies(nests.body, touched_ranges(nests));
    nests.body = {Loop{.trips = copies, .parallel = true, .body = std::move(nests.body)}};
  }
  for (PlannedLoop& loop : plan.loops) {
    loop.site.nest_lines.insert(loop.site.nest_lines.begin(), 0);
    if (!loop.core) continue;
    loop.core->iterations *= copies;
    LoopWork& work = loop.core->work;
    work.iterations *= copies;
    work.parallel = true;
    work.parallel_trips = copies;
    work.forks = work.barriers = work.reductions = 0;
  }
  if (plan.updates) *plan.updates *= copies;
  return plan;
}

}  // namespace cyclecast
