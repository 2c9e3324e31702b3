// A user's code as one text, with the place that each of its lines came from.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/support/position.hpp"

namespace cyclecast {

struct PlacedText {
  std::string text;
  std::vector<Position> origins;

  // Lines count from 1. Past the end, the last holds.
  [[nodiscard]] const Position& origin_of(int line) const;
};

[[nodiscard]] PlacedText as_written(std::string text, const std::string& file);
// From the output of `clang -E`, without the system's headers.
[[nodiscard]] PlacedText from_preprocessor(std::string_view output);

}  // namespace cyclecast
