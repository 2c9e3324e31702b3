#include "engine/predict/row_dependence.hpp"

#include <algorithm>
#include <cmath>

#include "engine/predict/extents.hpp"

namespace cyclecast {
namespace {

// In the middle of the loops round the row, `rows_back` earlier, at the row's first iteration.
double address_in_middle(const BoundKernel& bound, const Access& access, int parent, int rows_back) {
  auto address =
      static_cast<double>(access.offset - rows_back * access.strides[bound.kernel.loops[parent].depth]);
  for (const int outer : bound.outwards_from(parent))
    address += static_cast<double>(access.strides[bound.kernel.loops[outer].depth]) *
               std::floor(bound.loops[outer].mean_trips() / 2);
  return address;
}

std::optional<RowDependence> between(const BoundKernel& bound, int loop, const SourceAccess& load,
                                     const SourceAccess& store, int store_loop) {
  const SourceLoop& row = bound.kernel.loops[loop];
  const std::string& name = bound.kernel.arrays[load.array].name;
  const double trips = bound.loops[loop].mean_trips();
  const bool after_row = store_loop != loop;
  if (store.index || !store.strides) return {};
  const Access written = affine_form(store, bound, store_loop);
  if (load.index) {
    // Ordered indices point near the diagonal, so the last result enters halfway along, on average.
    const double locality = choice_for(bound.data.locality, name).value_or(bound.data.assumed_locality());
    const bool sweeps =
        after_row && written.strides[row.depth - 1] != 0 && Scatter{.locality = locality}.mostly_ordered();
    return sweeps ? std::optional(RowDependence{name, trips / 2, true}) : std::nullopt;
  }
  const Access read = affine_form(load, bound, loop);
  const auto step = static_cast<double>(read.strides[row.depth]);
  if (!load.strides || step == 0 || (!after_row && written.strides[row.depth] != read.strides[row.depth]))
    return {};
  // The iteration of this row that reads what the last one stored first.
  const double meets =
      (address_in_middle(bound, written, row.parent, 1) - address_in_middle(bound, read, row.parent, 0)) /
      step;
  if (meets != std::round(meets) || std::abs(meets) >= trips) return {};
  if (after_row) return meets < 0 ? std::nullopt : std::optional(RowDependence{name, trips - meets, true});
  return RowDependence{name, std::max(0.0, -meets), false, meets != 0};
}

}  // namespace

std::optional<RowDependence> row_dependence(const BoundKernel& bound, int loop) {
  const SourceLoop& row = bound.kernel.loops[loop];
  if (row.parent < 0 || bound.kernel.loops[row.parent].sharing) return {};
  std::optional<RowDependence> longest;
  for (const int store_loop : {loop, row.parent}) {
    for (const SourceAccess& store : bound.kernel.loops[store_loop].accesses) {
      for (const SourceAccess& load : row.accesses) {
        if (!store.stores || load.stores || load.array != store.array) continue;
        const auto found = between(bound, loop, load, store, store_loop);
        if (found &&
            (!longest || std::pair(found->lead, found->shifted) > std::pair(longest->lead, longest->shifted)))
          longest = found;
      }
    }
  }
  return longest;
}

}  // namespace cyclecast
