// A kernel in one call: how often each of its loops and branch arms runs.
#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "engine/predict/conditions.hpp"
#include "engine/predict/plan.hpp"

namespace cyclecast {

struct BoundLoop {
  // The trip counts of the loops round it and its own, in counters. A mean is rounded up, and `share` makes
  // up for that and for a guard that data decides.
  std::vector<Expression> nest;
  double share = 1;
  double entries = 0, iterations = 0;  // In one call.
  int host = 0;  // The innermost loop that accounts for this one's own work: the busiest inside it.
  std::optional<double> given_trips;  // The mean, if data ends it.
  std::optional<Diagnostic> unknown;
  Diagnostics diagnostics;

  [[nodiscard]] bool runs() const { return !unknown && iterations != 0; }
  [[nodiscard]] double mean_trips() const { return entries > 0 ? iterations / entries : 0; }
};

// The share of a nest's iterations in which a condition on its counters holds.
[[nodiscard]] double share_where(std::span<const Expression> nest, const Expression& condition);

// Refers to the kernel and the options.
class BoundKernel {
 public:
  // Adds the extents that the accesses imply, and the mean trip counts, to the sizes.
  BoundKernel(const Kernel& source, SizeValues given_sizes, const DataOptions& options);

  // The share of the loop's iterations in which the guard holds.
  [[nodiscard]] double share_of(int guard, int loop) const;
  [[nodiscard]] double share_of(const Guard& guard, int loop) const;
  [[nodiscard]] double probability_of(int branch) const;
  // The data-dependent branches that decide what runs in the loop's own body.
  [[nodiscard]] std::vector<int> branches_in(int loop) const;
  // The loop and those round it, from the inside out.
  [[nodiscard]] std::vector<int> outwards_from(int loop) const;

  // The bytes of an array that its accesses touch, without what indices add.
  [[nodiscard]] ByteRange extent_of(int array, bool with_indexed) const;

  const Kernel& kernel;
  const DataOptions& data;
  SizeValues sizes;
  std::vector<BoundLoop> loops;

 private:
  [[nodiscard]] double probability_of(const Route& route) const;
  [[nodiscard]] Expression bind_trips(int index);
  void bind_loop(int index);
  void note_branches(int index);
  void choose_hosts();
  void imply_extents();

  mutable std::map<std::pair<int, int>, double> shares_;  // By guard and loop.
};

}  // namespace cyclecast
