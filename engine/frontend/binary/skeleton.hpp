// A function's integer skeleton, with those of all that it calls.
#pragma once

#include <optional>
#include <string>

#include "engine/program/control.hpp"
#include "engine/program/machine_code.hpp"

namespace cyclecast {

// Empty if the code has no function with this symbol. `watched`: it also forms the addresses of all data.
[[nodiscard]] std::optional<control::Skeleton> skeleton_of(const MachineCode& code, const std::string& symbol,
                                                           bool watched = false);

}  // namespace cyclecast
