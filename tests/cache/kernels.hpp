// Programs in the manner of dense linear algebra, stencil and dynamic programming codes.
#pragma once

#include <string>
#include <vector>

#include "engine/cache/nest.hpp"

namespace cyclecast::testing {

struct NamedProgram {
  std::string name;
  Nests program;
};

// Their matrices have n by n elements.
[[nodiscard]] std::vector<NamedProgram> dense_kernels(std::int64_t n);

}  // namespace cyclecast::testing
