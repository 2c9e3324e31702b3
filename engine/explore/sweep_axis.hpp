// What a sweep varies, and the values that it takes.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "engine/machine/machine.hpp"

namespace cyclecast {

constexpr std::size_t most_sweep_points = 100'000;

struct SweepAxis {
  enum class Kind { size, cores, machine_key };
  Kind kind = Kind::size;
  std::string name;            // "n", "cores", "caches.L2.size"; "nx,ny" for several that move together.
  std::vector<double> values;  // In bytes, seconds and cycles.
  Dimension dimension;
  std::vector<std::string> words;  // For a key that is no number, by value: 0 and 1.
  bool logarithmic = false;
  bool whole = false;

  // As a machine file would give it.
  [[nodiscard]] std::string text(double value) const;
};

// FROM:TO:COUNT, with ":log" or ":lin" to overrule `logarithmic`. Whole numbers may leave out COUNT, and
// never repeat: a range that has fewer than COUNT gives all of them. Throws InputError without a place.
[[nodiscard]] SweepAxis size_axis(std::string name, std::string_view range, bool logarithmic);
[[nodiscard]] SweepAxis cores_axis(std::string_view range, bool logarithmic);
// The ends carry the key's unit, or are two words: "false:true".
[[nodiscard]] SweepAxis machine_axis(const Machine& machine, std::string key, std::string_view range,
                                     bool logarithmic);

}  // namespace cyclecast
