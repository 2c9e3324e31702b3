#pragma once

#include <string>

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

inline constexpr DiagnosticOf<std::string, std::string> not_observed{"not-observed", Role::unknown,
                                                                     "{0} was not observed: {1}"};
inline constexpr DiagnosticOf<> minor_source{"minor-source", Role::unknown,
                                             "its source does too little of the work to be worth compiling",
                                             "<function> predicts it alone"};
inline constexpr DiagnosticOf<double> runs_differ{
    "runs-differ", Role::assumption, "{0} calls of earlier runs, which the last did not make, are left out"};

}  // namespace cyclecast::says
