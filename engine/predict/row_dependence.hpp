// Rows that read what the row before them stored, as in a triangular solve or a Gauss-Seidel sweep.
#pragma once

#include <optional>
#include <string>

#include "engine/predict/bound_kernel.hpp"

namespace cyclecast {

struct RowDependence {
  std::string array;
  double lead = 0;         // The iterations from the one that needs the value to the one that makes the next.
  bool after_row = false;  // The value is stored when the row has ended.
  bool shifted = false;    // Vectors of this row straddle two of those that the last one stored.
};

// Of an innermost loop; the one with the longest lead.
[[nodiscard]] std::optional<RowDependence> row_dependence(const BoundKernel& bound, int loop);

}  // namespace cyclecast
