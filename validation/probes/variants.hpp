// The calls from one place, folded by their sizes.
#pragma once

#include <cstdint>
#include <span>

#include "validation/probes/interface.hpp"
#include "validation/probes/tallies.hpp"

namespace cyclecast::probes {

// What one path gave over many calls.
struct Readings {
  std::int64_t first = 0, last = 0;
  std::int64_t second = 0;                // The first value that differed.
  std::int64_t changes = 0, returns = 0;  // From call to call; the latter are back to the first value.
  double sum = 0;

  void add(std::int64_t value);
};

struct Variant {
  std::int64_t calls = 0;
  std::int64_t began = 0;  // When its first call did, among all calls.
  List<Readings> readings;
  Totals totals;  // Its addresses are those of the first call.
};

// Calls of the same sizes are one variant, as for each level of a multigrid cycle. Where there are too many,
// all become one, with mean sizes.
class Variants {
 public:
  void add(std::span<const Path> paths, std::span<const std::int64_t> values, std::int64_t began,
           Totals& totals);

  [[nodiscard]] const List<Variant>& all() const { return variants_; }

 private:
  [[nodiscard]] Variant* find(std::span<const Path> paths, std::span<const std::int64_t> values);
  void merge(std::span<const Path> paths);

  List<Variant> variants_;
  bool merged_ = false;
};

}  // namespace cyclecast::probes
