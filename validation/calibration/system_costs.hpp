// Times what the operating system and the C library take on this host.
#pragma once

#include "engine/machine/machine.hpp"

namespace cyclecast {

// All but the cost of a message, which would need MPI. Takes about a tenth of a second.
[[nodiscard]] SystemCosts measured_system_costs();

}  // namespace cyclecast
