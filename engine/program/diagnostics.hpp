#pragma once

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

inline constexpr DiagnosticOf<> involved_index{"involved-index", Role::unknown,
                                               "its index arithmetic is too involved"};

}  // namespace cyclecast::says
