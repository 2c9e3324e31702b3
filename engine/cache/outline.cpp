#include "engine/cache/outline.hpp"

#include <algorithm>
#include <cstdlib>
#include <tuple>

#include "engine/cache/count.hpp"

namespace cyclecast {
namespace {

int draw_of(const Access& access) { return access.scatter ? access.scatter->draw : -1; }

bool move_together(const Access& a, const Access& b) {
  return a.array == b.array && a.strides == b.strides && draw_of(a) == draw_of(b) && !a.non_temporal &&
         !b.non_temporal;
}

// A scatter that stays near an address which moves anyway, such as a search in one row of a table, touches
// as many lines as a fixed place in that row.
void settle_scatter(Access& access, Bytes line) {
  if (!access.scatter) return;
  constexpr double near_steps = 4;  // A judgement.
  auto& stride = access.strides[access.scatter->depth];
  const double span = access.scatter->span.value;
  if (span <= line.value ||
      (stride != 0 && span <= near_steps * std::max<double>(std::abs(stride), line.value))) {
    access.scatter.reset();
  } else {
    stride = 0;
  }
}

class Outliner {
 public:
  Outliner(Outline& outline, Bytes line) : outline_(outline), line_(line) {}

  void add_scope(const std::vector<Statement>& body, const Loop* loop, bool repeats) {
    const int id = outline_.scopes.size();
    const int depth = place_.depth - 1;
    outline_.scopes.push_back({.loop = loop, .depth = depth, .first = next_reference(), .repeats = repeats});
    for (auto statement = body.begin(); statement != body.end();) {
      Part part{.first = next_reference()};
      if (const auto* inner = std::get_if<Loop>(&*statement)) {
        part.scope = outline_.scopes.size();
        add_loop(*inner, repeats);
        outline_.scopes[id].innermost = false;
        ++statement;
      } else {
        const auto end = std::find_if(statement, body.end(), std::holds_alternative<Loop, Access, Loop>);
        add_block({statement, end});
        statement = end;
      }
      part.end = next_reference();
      outline_.scopes[id].parts.push_back(part);
    }
    finish(outline_.scopes[id], id);
  }

 private:
  [[nodiscard]] int next_reference() const { return outline_.references.size(); }

  void add_loop(const Loop& loop, bool repeats) {
    const Reference outside = place_;
    const int depth = place_.depth++;
    place_.scopes[depth] = outline_.scopes.size();
    place_.governing |= loop.trips.counters();
    if (loop.parallel) place_.parallel_depth = std::min(place_.parallel_depth, depth);
    loops_[depth] = &loop;
    add_scope(loop.body, &loop, repeats && !moves_anything(loop.body, depth));
    place_ = outside;
  }

  void finish(Scope& scope, int id) {
    scope.end = next_reference();
    scope.end_scope = outline_.scopes.size();
    if (scope.depth < 0 || scope.innermost) return;
    for (int inner = id + 1; inner < scope.end_scope; ++inner) {
      scope.reshapes |= (outline_.scopes[inner].loop->trips.counters() >> scope.depth & 1) != 0;
    }
    for (int i = scope.first; i < scope.end && !scope.shears; ++i) {
      const Access& access = outline_.references[i].access;
      for (int earlier = i - 1; earlier >= scope.first && !access.scatter; --earlier) {
        const Access& other = outline_.references[earlier].access;
        if (other.array != access.array || other.scatter) continue;
        scope.shears = other.strides[scope.depth] != access.strides[scope.depth];
        break;
      }
    }
  }

  void add_block(std::span<const Statement> statements) {
    block_.clear();
    block_.reserve(2 * statements.size());
    for (const auto& statement : statements) {
      Access access = std::get<Access>(statement);
      if (access.share <= 0) continue;
      settle_scatter(access, line_);
      block_.push_back(access);
      if (!access.stores || access.non_temporal) continue;
      access.array += outline_.arrays;
      block_.push_back(access);
    }
    std::ranges::sort(block_, [](const Access& a, const Access& b) {
      if (a.array != b.array) return a.array < b.array;
      if (a.strides != b.strides) return a.strides < b.strides;
      return std::tuple(draw_of(a), a.offset, a.stores) < std::tuple(draw_of(b), b.offset, b.stores);
    });
    const int first = next_reference();
    for (const auto& access : block_) {
      if (next_reference() == first || !absorb(outline_.references.back().access, access))
        add_reference(access);
    }
    put_leaders_first(first);
  }

  bool absorb(Access& group, const Access& access) const {
    if (!move_together(group, access) || access.offset - (group.offset + group.bytes) >= line_.value)
      return false;
    // Two like accesses to one place are the arms of a branch, or the compiler would have kept only one.
    const bool twins = group.offset == access.offset && group.stores == access.stores;
    group.share = twins ? std::min(1.0, group.share + access.share) : std::max(group.share, access.share);
    group.bytes = std::max<std::int64_t>(group.bytes, access.offset + access.bytes - group.offset);
    group.stores = group.stores && access.stores;
    return true;
  }

  void add_reference(const Access& access) {
    Reference& reference = outline_.references.emplace_back(place_);
    reference.access = access;
    reference.dirties = access.array >= outline_.arrays;
    if (access.scatter) {
      const auto loops = std::span(loops_).first(place_.depth);
      reference.sweep_depth = sweep_depth(access, loops);
      reference.draws = draws_per_sweep(access, loops);
    }
    const int split = reference.parallel_depth;
    if (split == max_nest_depth) return;
    const bool drawn_apart =
        access.scatter && access.scatter->depth >= split && access.scatter->mostly_ordered();
    reference.common = access.strides[split] == 0 && !drawn_apart;
  }

  void put_leaders_first(int first) {
    if (place_.depth == 0) return;
    const auto end = outline_.references.end();
    for (auto group = outline_.references.begin() + first; group != end;) {
      const auto next = std::find_if(group + 1, end, [&](const Reference& other) {
        return !move_together(group->access, other.access);
      });
      if (group->access.strides[place_.depth - 1] > 0) std::reverse(group, next);
      group = next;
    }
  }

  Outline& outline_;
  Bytes line_;
  Reference place_;  // Of the statements being added.
  std::array<const Loop*, max_nest_depth> loops_{};
  std::vector<Access> block_;
};

}  // namespace

Outline::Outline(const Nests& program, Bytes line) : arrays(program.arrays) {
  scopes.reserve(8);  // Enough for most kernels.
  references.reserve(16);
  Outliner(*this, line).add_scope(program.body, nullptr, true);
}

int sweep_depth(const Access& access, std::span<const Loop* const> loops) {
  int depth = access.scatter->depth;
  while (depth > 0 && access.strides[depth - 1] == 0 && moves_anything(loops[depth - 1]->body, depth - 1))
    --depth;
  return depth;
}

double draws_per_sweep(const Access& access, std::span<const Loop* const> loops) {
  const int sweep = sweep_depth(access, loops);
  std::vector<Expression> trips;
  double share = access.share;
  for (int depth = 0; depth <= access.scatter->depth; ++depth) {
    trips.push_back(loops[depth]->trips);
    if (depth >= sweep) share *= loops[depth]->share;
  }
  return std::max(1.0, share * sum_over(trips) / std::max(1.0, sum_over(std::span(trips).first(sweep))));
}

bool moves_anything(const std::vector<Statement>& body, int depth) {
  return std::ranges::any_of(body, [&](const Statement& statement) {
    if (const auto* loop = std::get_if<Loop>(&statement)) {
      return (loop->trips.counters() >> depth & 1) != 0 || moves_anything(loop->body, depth);
    }
    const auto& access = std::get<Access>(statement);
    return access.strides[depth] != 0 || (access.scatter && access.scatter->depth == depth);
  });
}

}  // namespace cyclecast
