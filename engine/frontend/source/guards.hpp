// Enters the conditions under which blocks run into a kernel.
#pragma once

#include "engine/frontend/source/addresses.hpp"

namespace cyclecast {

class Guards {
 public:
  Guards(Kernel& kernel, Translator& translator, const Addresses& addresses, llvm::LoopInfo& loops);

  // The guard's number in the kernel. `also` is a further condition.
  [[nodiscard]] int of(llvm::BasicBlock* block, const Expression& also = 1);
  // Without entering it.
  [[nodiscard]] Guard routes_to(llvm::BasicBlock* block) { return routes(translator_.reach(block)); }

 private:
  [[nodiscard]] Guard routes(const Expression& reach);
  [[nodiscard]] int branch_number(int translated);

  Kernel& kernel_;
  Translator& translator_;
  const Addresses& addresses_;
  llvm::LoopInfo& loops_;
  std::map<int, int> branch_numbers_;
};

}  // namespace cyclecast
