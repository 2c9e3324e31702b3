// A compiler launcher: runs one command of the user's build, so that the program can be recorded.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include "engine/support/process.hpp"

namespace cyclecast {

// The first word is the compiler. It runs as it would have, and gives its messages, dependency files and
// module files; each object is then replaced by one with probes. A link gets the probes' library.
// `warn` hears of a source that keeps its plain object.
[[nodiscard]] Outcome wrap(const std::vector<std::string>& command,
                           const std::function<void(const std::string&)>& warn);

}  // namespace cyclecast
