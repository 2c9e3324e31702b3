#pragma once

#include <string>

namespace cyclecast {

// A function of the C library's mathematics that is more than an instruction or two behind a call.
[[nodiscard]] bool is_costly_math(const std::string& symbol);

}  // namespace cyclecast
