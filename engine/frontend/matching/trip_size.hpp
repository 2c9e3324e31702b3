// How many source iterations one trip of a machine loop does, from two independent witnesses: how far its
// addresses move, and how much work it holds.
#pragma once

#include <algorithm>
#include <optional>

#include "engine/program/kernel.hpp"
#include "engine/program/machine_code.hpp"

namespace cyclecast {

struct StrideEvidence {
  bool consistent = true;   // One step explains every address that moves by a constant.
  std::optional<int> step;  // Empty if none does.
};

// Supposes that the machine loop counts through the source loop at `depth`. With `unit_strides`, a stride
// that is only known at run time counts as one element.
[[nodiscard]] StrideEvidence step_from_strides(const MachineLoop& machine_loop, const SourceLoop& innermost,
                                               const Kernel& kernel, int depth, const SizeValues& known,
                                               bool unit_strides);

// The machine loop's work in units of the source's body; empty where the source has none of that kind.
struct WorkEvidence {
  std::optional<double> arithmetic, stores, accesses;
  bool straight = true;  // Neither has branches, so the figures are sharp.

  [[nodiscard]] std::optional<double> best() const;
  [[nodiscard]] std::optional<double> most() const { return std::max({arithmetic, stores, accesses}); }
};

[[nodiscard]] WorkEvidence bodies_from_work(const MachineLoop& machine_loop, const SourceLoop& innermost);

// From 0, if the machine loop's arithmetic, loads and stores are those of so many bodies, to 3.
[[nodiscard]] double work_mismatch(const MachineLoop& machine_loop, const SourceLoop& innermost,
                                   double bodies);

// For a loop whose addresses tell nothing.
[[nodiscard]] int step_from_work(const MachineLoop& machine_loop, double bodies);

}  // namespace cyclecast
