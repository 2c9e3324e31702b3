#pragma once

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

inline constexpr DiagnosticOf<std::string, std::string> estimated_figures{
    {"estimated-machine-figures", Role::assumption, "these figures of {0} are estimates: {1}",
     "'<command machines show>' has the sources"}};
inline constexpr DiagnosticOf<std::string, std::string> changed_machine{
    {"changed-machine", Role::assumption, "{0} is changed by {1}"}};

}  // namespace cyclecast::says
