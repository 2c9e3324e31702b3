#pragma once

#include "engine/program/program.hpp"

namespace cyclecast {

// An option for a line or an array that the input lacks would silently leave the default in force. Throws
// InputError, naming the lines or arrays that there are.
void reject_unused_choices(const DataOptions& data, const Program& program);

}  // namespace cyclecast
