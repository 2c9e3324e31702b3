// A whole run by function, hottest first.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "engine/predict/ranges.hpp"

namespace cyclecast {

// A loop of the source, over all calls of its function.
struct ProfiledLoop {
  Position position;
  Seconds seconds;
  int longest = 0;  // Among the prediction's loops that it stands for.
};

struct ProfileRow {
  std::string name;
  std::string_view kind;  // As in the JSON: "function", "library", "page-faults", "allocation" or "messages".
  double calls = 0;
  Seconds seconds;
  double share = 0;                 // Of all that is modelled.
  Seconds estimated;                // The part of `seconds` that is only estimated from operations.
  std::string_view bound;           // Empty but for a function.
  std::vector<ProfiledLoop> loops;  // Hottest first.
  Ends<Seconds> range;
};

// Without what takes no time.
[[nodiscard]] std::vector<ProfileRow> profile_of(const Prediction& prediction, const Ranges& ranges);

}  // namespace cyclecast
