#pragma once

#include <string>
#include <vector>

#include "engine/support/process.hpp"

namespace cyclecast {

// Runs a program as the user would have: with our input and output, in our process group, and for as long as
// it takes. The outcome holds no text. Throws InputError if the program cannot be started.
[[nodiscard]] Outcome run_attended(const std::vector<std::string>& arguments);

}  // namespace cyclecast
