#include "engine/frontend/binary/math_symbols.hpp"

#include <llvm/Analysis/TargetLibraryInfo.h>
#include <llvm/TargetParser/Triple.h>

#include "engine/support/text.hpp"

namespace cyclecast {

bool is_costly_math(const std::string& symbol) {
  if (starts_with_any(symbol, {"floor", "ceil", "trunc", "rint", "nearbyint", "fabs", "copysign", "sqrt"}))
    return false;
  static const llvm::TargetLibraryInfoImpl library(llvm::Triple("x86_64-linux-gnu"));
  // Only the mathematical functions come in three precisions.
  const auto has_precisions = [](const std::string& stem) {
    llvm::LibFunc known{};
    return library.getLibFunc(stem + "f", known) && library.getLibFunc(stem + "l", known);
  };
  return has_precisions(symbol) || has_precisions(symbol.substr(0, symbol.size() - 1));
}

}  // namespace cyclecast
