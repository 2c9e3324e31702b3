#pragma once

#include "engine/support/diagnostic.hpp"

namespace cyclecast::says {

inline constexpr DiagnosticOf<> irregular_trips{"irregular-trips", Role::unknown,
                                                "its trip counts are too irregular to count at these sizes",
                                                "choose smaller sizes"};
inline constexpr DiagnosticOf<> odd_line_size{"odd-line-size", Role::unknown,
                                              "only lines of a power of two bytes can be simulated",
                                              "use <cache-model analytic>"};
inline constexpr DiagnosticOf<> caches_too_large{
    "caches-too-large", Role::unknown, "the caches are too large to simulate", "use <cache-model analytic>"};
inline constexpr DiagnosticOf<> simulation_too_long{"simulation-too-long", Role::unknown,
                                                    "it is too long to simulate at these sizes",
                                                    "choose smaller ones, or <cache-model analytic>"};

}  // namespace cyclecast::says
