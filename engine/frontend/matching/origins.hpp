// Which source loop and statement an instruction comes from, by its position and the calls that led there.
#pragma once

#include <map>
#include <vector>

#include "engine/program/emitted.hpp"
#include "engine/program/kernel.hpp"
#include "engine/program/machine_code.hpp"

namespace cyclecast {

// Refers to the kernel.
class Origins {
 public:
  explicit Origins(const Kernel& kernel) : kernel_(kernel) {}

  // The innermost loops round a place. Several if one Fortran statement or one macro makes them.
  [[nodiscard]] const std::vector<int>& loops_at(const InlineChain& place);
  // Empty unless the loop's statements of the instruction's kind at its place agree on one guard.
  [[nodiscard]] std::optional<Trace> trace_of(const Instruction& instruction, int loop) const;

 private:
  const Kernel& kernel_;
  std::map<InlineChain, std::vector<int>> known_;
};

}  // namespace cyclecast
