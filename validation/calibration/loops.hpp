// The synthetic loops that calibration times, as assembly text, so that no compiler decides what is measured.
#pragma once

#include <compare>
#include <cstddef>
#include <cstdint>
#include <string>
#include <variant>

#include "engine/machine/target.hpp"

namespace cyclecast {

// Walks arrays that lie `pitch` bytes apart, in step: first those it loads, then those it loads and stores
// back, then those it only stores. One repeat covers `bytes` of each, a multiple of stream_granule.
struct StreamingLoop {
  int loads = 0, updates = 0, stores = 0;
  bool non_temporal = false;
  int vector_bytes = 16;
  int padding = 0;  // Additions for each vector of work, which need a loaded value but not each other.
  // Like a stencil, it reads this many more rows of the first loaded arrays, which reach past their ends.
  int more_rows = 0, row_bytes = 0, stencil_arrays = 0;

  [[nodiscard]] int arrays() const { return loads + updates + stores; }
  auto operator<=>(const StreamingLoop&) const = default;
};

constexpr std::size_t stream_granule = 1024;

// Each repeat reads a run of lines at a place that no prefetcher foresees. The places cycle through all of
// `bytes`, a power of two, from a start that `pitch` chooses.
struct ScatterLoop {
  int lines = 1, line_bytes = 64;
  bool dependent = false;  // Each address waits for the load before it, and for one cycle more.

  auto operator<=>(const ScatterLoop&) const = default;
};

enum class Arithmetic { chain, add_multiply, fma, fma_and_add };

// Each repeat is arithmetic_per_repeat instructions.
struct ArithmeticLoop {
  Arithmetic kind = Arithmetic::add_multiply;
  int element_bytes = 8;
  int vector_bytes = 8;  // The element's if scalar.

  [[nodiscard]] double flops_per_instruction() const {
    return 1.0 * vector_bytes / element_bytes *
           (kind == Arithmetic::fma           ? 2
            : kind == Arithmetic::fma_and_add ? 1.5
                                              : 1);
  }
  auto operator<=>(const ArithmeticLoop&) const = default;
};

constexpr int arithmetic_per_repeat = 84;

using SyntheticLoop = std::variant<StreamingLoop, ScatterLoop, ArithmeticLoop>;
using LoopFunction = void(std::uint64_t repeats, std::byte* data, std::uint64_t bytes, std::uint64_t pitch);

// A global LoopFunction. On AArch64, vectors wider than 16 bytes are SVE's.
[[nodiscard]] std::string loop_assembly(const Target& target, const SyntheticLoop& loop,
                                        const std::string& symbol);

}  // namespace cyclecast
