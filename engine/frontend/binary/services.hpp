// What the calls of the C, C++ and OpenMP libraries do, by their symbols.
#pragma once

#include <string>

#include "engine/program/control.hpp"

namespace cyclecast {

[[nodiscard]] control::CallSite call_site_of(const std::string& callee);

// A function of the system's libraries that has a price or a known effect, so that its code is not followed.
[[nodiscard]] bool is_library_code(const std::string& symbol);

}  // namespace cyclecast
