#include "engine/predict/lifting/lifted_nests.hpp"

#include <algorithm>
#include <cmath>

#include "engine/cache/count.hpp"
#include "engine/frontend/diagnostics.hpp"
#include "engine/predict/diagnostics.hpp"
#include "engine/predict/lifting/binary_guide.hpp"
#include "engine/predict/lifting/lifted_teams.hpp"
#include "engine/predict/lifting/versions.hpp"
#include "engine/support/error.hpp"

namespace cyclecast {
namespace {

// More come from a comparison of addresses in different arrays, or from a negative size.
constexpr double most_trips_an_entry = 1e11;

class Lifter {
 public:
  Lifter(const BinaryFunction& function, const MachineCode& code, Sightings& seen, const DataOptions& data)
      : function_(function),
        skeleton_(function.emitted.skeleton),
        code_(code),
        seen_(seen),
        data_(data),
        joined_(joined_loops(function, code, seen)),
        kernel_{.name = function.signature.name, .guards = function.signature.guards} {}

  LiftedNests run() {
    for (const JoinedLoop& loop : joined_) add_loop(loop);
    kernel_.arrays = seen_.arrays;
    for (Array& array : kernel_.arrays) array.element.bytes = std::max(1, array.element.bytes);
    std::vector<int> innermost, frames, rows;
    for (int index = 0; index < std::ssize(kernel_.loops); ++index) {
      if (kernel_.loops[index].inner_loops.empty()) innermost.push_back(index);
      frames.push_back(seen_.loops.at(joined_[index].main).frame);
      rows.push_back(seen_.loops.at(joined_[index].main).listed);
    }
    Emitted emitted = with_owners();
    add_teams(kernel_, emitted, code_, seen_, frames);
    const bool threaded = kernel_.has_directives;
    return {{std::move(kernel_), std::move(emitted), std::move(innermost), threaded}, std::move(rows)};
  }

 private:
  int guard_of(double share) {
    if (share > 1 - 1e-9) return 0;
    kernel_.guards.push_back({Route{.share = share}});
    return int(kernel_.guards.size()) - 1;
  }

  // In the counters round it, where it follows them by whole steps.
  [[nodiscard]] Expression usual_trips(const JoinedLoop& joined) const {
    constexpr double tolerance = 0.1, enough_points = 0.7;
    const SeenLoop& loop = seen_.loops.at(joined.main);
    const Line line = loop.lengths.line(0);
    Expression slopes;
    bool is_linear = loop.lengths.share_within(line, 2) > enough_points;
    for (int outer = joined.parent; outer >= 0; outer = joined_[outer].parent) {
      const int depth = kernel_.loops[outer].depth;
      const double slope = line.slopes[depth] * joined.body.iterations / joined_[outer].body.iterations;
      is_linear &= std::abs(slope - std::round(slope)) < tolerance * std::max(1.0, std::abs(slope));
      slopes = slopes + Expression::counter(depth) * std::llround(slope);
    }
    if (is_linear && slopes.counters() != 0)
      return slopes + std::llround(line.start * joined.body.iterations);
    return std::llround((loop.lengths.median() - (joined.tests_first ? 1 : 0)) * joined.body.iterations);
  }

  // Trips and a guard that give the iterations which were counted.
  void bind(SourceLoop& loop, const JoinedLoop& joined) {
    std::vector<Expression> nest = loop.parent < 0 ? std::vector<Expression>() : nests_[loop.parent];
    const double outer_share = loop.parent < 0 ? 1 : shares_[loop.parent];
    const double outer = loop.parent < 0 ? 1 : joined_[loop.parent].iterations;
    nest.push_back(usual_trips(joined));
    const bool is_box = nest.back().counters() == 0;
    const double entries = std::min(outer, is_box ? joined.entries : outer);
    const auto reached = [&] { return sum_over(nest) * outer_share * entries / outer; };
    if (const double missing = joined.iterations - reached(); missing > 1e-6 * joined.iterations)
      nest.back() = nest.back() + std::llround(std::ceil(missing / entries - 1e-6));
    const double all = sum_over(nest) * outer_share,
                 share = all > 0 ? std::min(1.0, joined.iterations / all) : 1;
    loop.trips = nest.back();
    loop.guard = guard_of(share);
    nests_.back() = std::move(nest);
    shares_.back() = outer_share * share;
  }

  void judge_end(SourceLoop& loop, const JoinedLoop& joined) const {
    const Position& place = loop.position;
    const auto mean = given_trips(data_, place, joined.is_innermost);
    const auto is_row = [&](const RowLength& row) { return function_.loops[row.loop].position == place; };
    loop.has_mean_trips = mean && (joined.ends_on_data || std::ranges::any_of(function_.row_lengths, is_row));
    if (joined.is_uncounted || (joined.ends_on_data && joined.is_innermost && !mean)) {
      loop.unknown = says::data_dependent_trips(place, place.line);
    } else if (joined.iterations > most_trips_an_entry * joined.entries) {
      loop.unknown = says::uncounted_loop(place);
    } else if (seen_.too_deep) {
      loop.unknown = says::nest_too_deep(place, max_nest_depth - 1);
    } else if (joined.ends_on_data) {
      loop.diagnostics.push_back(mean ? says::mean_trips(place, place.line, *mean)
                                      : says::runs_to_bound(place, place.line));
    }
  }

  void add_accesses(SourceLoop& loop, const LoopBody& body) {
    for (const ElementGroup& group : body.groups) {
      SourceAccess access{
          .array = group.array,
          .strides = std::vector<Expression>(group.strides.begin(), group.strides.begin() + loop.depth + 1),
          .type = {ValueType::Kind::real, group.bytes},
          .stores = group.stores,
          .non_temporal = group.non_temporal,
          .guard = guard_of(group.share),
          .order = group.order};
      access.accumulates = group.stores && group.strides[loop.depth] == 0;
      Expression moved;
      for (int depth = 0; depth <= loop.depth; ++depth)
        moved = moved + Expression::counter(depth) * group.strides[depth];
      for (const std::int64_t offset : std::set(group.offsets.begin(), group.offsets.end())) {
        access.address = moved + offset;
        loop.accesses.push_back(access);
      }
    }
    for (const auto& [access, share] : body.indexed)
      loop.accesses.emplace_back(access).guard = guard_of(share);
    std::ranges::stable_sort(loop.accesses, {}, &SourceAccess::order);
  }

  void add_loop(const JoinedLoop& joined) {
    const SeenLoop& seen = seen_.loops.at(joined.main);
    SourceLoop loop{.position = seen.position,
                    .parent = joined.parent,
                    .depth = seen.depth,
                    .order = seen.order,
                    .diagnostics = joined.body.diagnostics};
    if (seen.copy != nullptr) loop.library_call = seen.copy->callee;
    if (joined.flops > 0) loop.steps.push_back({.operations = {.adds = joined.flops}});
    nests_.emplace_back();
    shares_.push_back(1);
    judge_end(loop, joined);
    if (!loop.unknown && loop.parent >= 0) loop.unknown = kernel_.loops[loop.parent].unknown;
    try {
      if (!loop.unknown) bind(loop, joined);
      if (!loop.unknown) add_accesses(loop, joined.body);
    } catch (const Unsupported& reason) {
      loop.unknown = reason.unknown;
    }
    if (loop.parent >= 0) kernel_.loops[loop.parent].inner_loops.push_back(int(kernel_.loops.size()));
    kernel_.loops.push_back(std::move(loop));
  }

  [[nodiscard]] Emitted with_owners() const {
    Emitted emitted = function_.emitted;
    std::map<int, int> owners;  // By machine loop.
    for (int index = 0; index < std::ssize(joined_); ++index) {
      for (const int version : joined_[index].versions) owners[version] = index;
    }
    const auto owner_of = [&](int loop) { return owners.contains(loop) ? owners.at(loop) : outside_loops; };
    for (int number = 0; number < std::ssize(skeleton_.frames); ++number) {
      const control::Frame& frame = skeleton_.frames[number];
      const control::Function& function = skeleton_.functions[frame.function];
      for (int block = 0; block < std::ssize(function.blocks); ++block)
        emitted.blocks[frame.first_block + block].owners = {
            {owner_of(loop_of_block(skeleton_, seen_, number, block))}};
      for (int site = 0; site < std::ssize(function.calls); ++site) {
        const int copy = skeleton_.loops + frame.first_call + site;
        emitted.call_owners[frame.first_call + site] = owner_of(
            owners.contains(copy) ? copy
                                  : loop_of_block(skeleton_, seen_, number, function.calls[site].block));
      }
    }
    for (int index = 0; index < std::ssize(joined_); ++index) {
      for (const int block : joined_[index].straight_blocks) emitted.blocks[block].owners = {{index}};
    }
    return emitted;
  }

  const BinaryFunction& function_;
  const control::Skeleton& skeleton_;
  const MachineCode& code_;
  Sightings& seen_;
  const DataOptions& data_;
  std::vector<JoinedLoop> joined_;  // These three are by the kernel's loop.
  std::vector<std::vector<Expression>> nests_;
  std::vector<double> shares_;
  Kernel kernel_;
};

}  // namespace

LiftedNests lifted(const BinaryFunction& function, const MachineCode& code, Sightings& seen,
                   const DataOptions& data) {
  return Lifter(function, code, seen, data).run();
}

}  // namespace cyclecast
