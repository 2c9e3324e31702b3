// Drops the effects that no branch can depend on, which are most.
#pragma once

#include "engine/program/control.hpp"

namespace cyclecast::control {

// Also numbers the vector lanes that remain anew, from the first.
void slice(Skeleton& skeleton);

}  // namespace cyclecast::control
