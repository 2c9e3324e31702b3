// What the calls of the C, C++ and OpenMP libraries do, by their symbols.
#pragma once

#include <string>

#include "engine/program/control.hpp"

namespace cyclecast {

[[nodiscard]] control::CallSite call_site_of(const std::string& callee);

}  // namespace cyclecast
