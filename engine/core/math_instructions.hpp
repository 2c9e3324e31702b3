// How many instructions a call of a math function executes.
#pragma once

#include <functional>
#include <map>
#include <string>

namespace cyclecast {

// By the keys of a machine file's prices: "exp", "expf", "exp_256".
[[nodiscard]] const std::map<std::string, double, std::less<>>& math_instructions();

}  // namespace cyclecast
