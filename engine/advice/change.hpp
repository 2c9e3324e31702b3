// A change that is advised. Every gain is the ratio of two evaluations of the model: on the input and machine
// as they are, and on a changed copy.
#pragma once

#include <algorithm>
#include <string>
#include <string_view>
#include <vector>

#include "engine/predict/uncertainty.hpp"
#include "engine/support/position.hpp"

namespace cyclecast {

// A change must make something this much faster to be advised. A judgement: less is within the model's error.
constexpr double worthwhile_gain = 1.05;

// A figure for one core, and for the team: the full machine, unless the conditions ask for several cores.
template <class Figure>
struct ByTeam {
  Figure one_core{}, team{};
};
using Gain = ByTeam<double>;  // The time before over the time after.

[[nodiscard]] inline double larger(const Gain& gain) { return std::max(gain.one_core, gain.team); }

// The verdict names a change with the least of these, but never one that changes the results.
enum class Drawback { none, only_frees_cores, changes_results };

struct Proposal {
  std::string_view kind;  // As in the JSON: "non-temporal-stores".
  std::string kernel;     // Empty if it concerns the whole input ...
  Position position;      // ... and then the line is 0.
  std::string action;     // One sentence: what to do.
  std::string reason;     // Why that helps or, for an obstacle, what forbids it.
};

struct Change : Proposal {
  Gain gain;         // Of the whole input.
  Gain kernel_gain;  // Of the kernels that it changes.
  Drawback drawback = Drawback::none;
  std::vector<std::string> flags;  // If it is made by adding these, which meet every loop.
  ByTeam<Ends<double>> gain_range;
  bool on_device = false;  // Then both of its gains are those of the time with the device.
};

}  // namespace cyclecast
