#include "engine/predict/assignments.hpp"

#include <algorithm>

#include "engine/predict/extents.hpp"
#include "engine/program/array_descriptor.hpp"

namespace cyclecast {
namespace {

// Instructions of flang 22's library on x86-64, counted by callgrind, without those of memmove. It moves
// contiguous arrays at once and others element by element, through a temporary if their ranges overlap.
struct ByRank {
  double fixed = 0, per_dimension = 0;

  [[nodiscard]] double of(int rank) const { return fixed + per_dimension * rank; }
};
constexpr ByRank per_assignment{325, 115}, per_element{60, 25};
constexpr double for_derived_type = 270, per_element_of_temporary = 38;

const control::CallSite& library_site() {
  static const control::CallSite site{.callee = flang_assignment, .service = control::Service::copy};
  return site;
}

bool is_assignment(const SourceLoop& loop) { return loop.library_call == flang_assignment; }

// `nest` runs from the innermost loop outwards.
bool is_contiguous(const SourceAccess& access, const BoundKernel& bound, const std::vector<int>& nest) {
  double packed = access.type.bytes;
  for (const int loop : nest) {
    const double trips = bound.loops[loop].mean_trips();
    const auto stride =
        access.strides ? (*access.strides)[bound.kernel.loops[loop].depth].bound(bound.sizes).constant() : 0;
    if (trips > 1 && double(stride.value_or(0)) != packed) return false;
    packed *= trips;
  }
  return true;
}

// In the middle of the loops round the assignment.
bool sides_overlap(const BoundKernel& bound, const std::vector<int>& nest) {
  const auto& sides = bound.kernel.loops[nest.front()].accesses;
  if (sides.size() != 2 || sides[0].array != sides[1].array) return false;
  const std::vector<Expression>& trips = bound.loops[nest.front()].nest;
  const std::vector<std::int64_t> middle = middle_of(trips);
  const auto range = [&](const SourceAccess& side) {
    const Expression address = side.address.bound(bound.sizes).replaced([&](const Expression& counter) {
      const bool is_outer = counter.value() < bound.kernel.loops[nest.back()].depth;
      return is_outer ? std::optional<Expression>(middle[counter.value()]) : std::nullopt;
    });
    return range_of(address, side.type.bytes, trips);
  };
  const ByteRange read = range(sides[0]), written = range(sides[1]);
  return read.first < written.end && written.first < read.end;
}

LibraryRun run_of_assignment(const BoundKernel& bound, int loop) {
  std::vector<int> nest = bound.outwards_from(loop);
  std::erase_if(nest, [&](int each) { return !is_assignment(bound.kernel.loops[each]); });
  const auto& sides = bound.kernel.loops[loop].accesses;
  const int rank = static_cast<int>(nest.size());
  const ValueType type = sides.back().type;
  const double assignments = bound.loops[nest.back()].entries, elements = bound.loops[loop].iterations;
  LibraryRun run{&library_site(), assignments, elements * type.bytes};
  run.other_instructions =
      assignments * (per_assignment.of(rank) + (type.kind == ValueType::Kind::other ? for_derived_type : 0));
  // A scalar that is repeated may have no access.
  if (sides.size() == 2 && is_contiguous(sides[0], bound, nest) && is_contiguous(sides[1], bound, nest))
    return run;
  run.calls = elements;
  run.other_instructions +=
      elements * (per_element.of(rank) + (sides_overlap(bound, nest) ? per_element_of_temporary : 0));
  return run;
}

}  // namespace

void add_library_assignments(Execution& execution, const BoundKernel& bound) {
  const std::vector<SourceLoop>& loops = bound.kernel.loops;
  for (int loop = 0; loop < std::ssize(loops); ++loop) {
    if (is_assignment(loops[loop]) && !loops[loop].accesses.empty() && bound.loops[loop].runs())
      execution.loops[loop].library.push_back(run_of_assignment(bound, loop));
  }
  for (const OuterCall& call : execution.calls) {
    const control::CallSite& site = *call.site;
    const bool copies =
        site.service == control::Service::assign_array || site.service == control::Service::pack_array;
    if (!copies || call.owner == listed_elsewhere || site.origin.empty()) continue;
    const Position& place = site.origin.front();
    const bool is_explained = std::ranges::any_of(loops, [&](const SourceLoop& loop) {
      return (!loop.library_call.empty() || loop.unknown) && loop.first.line == place.line &&
             loop.first.file == place.file;
    });
    if (!is_explained) execution.uncounted.push_back(site.origin.back());
  }
}

}  // namespace cyclecast
