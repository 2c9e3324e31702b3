// What compilers say of the loops that they do not vectorise.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/support/position.hpp"

namespace cyclecast {

struct Remark {
  Position position;
  std::string reason;  // One clause, such as "call instruction cannot be vectorized".
};

// From clang's or flang's -fsave-optimization-record. Throws InputError.
[[nodiscard]] std::vector<Remark> llvm_remarks(std::string_view yaml);
// From gcc's -fopt-info-vec-missed. Its JSON record has the same sentences, compressed, and is experimental.
[[nodiscard]] std::vector<Remark> gcc_remarks(std::string_view report);

}  // namespace cyclecast
