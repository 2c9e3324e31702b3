// The refinements, in the order in which they are applied and reported. Each sees the terms as those before
// it left them. To add one, write refinements/NAME.cpp and name it here.
#pragma once

#include <array>

#include "engine/model/terms.hpp"

namespace cyclecast {

// Declares the rule as it takes its address, which spares each a header.
#define CYCLECAST_RULE(name)          \
  [] {                                \
    extern const RefinementRule name; \
    return &(name);                   \
  }()

inline constexpr std::array refinement_order{
    CYCLECAST_RULE(write_allocate_evasion), CYCLECAST_RULE(split_accesses),   CYCLECAST_RULE(short_loops),
    CYCLECAST_RULE(misses_in_flight),

    CYCLECAST_RULE(unfollowed_streams),     CYCLECAST_RULE(stream_start_up),  CYCLECAST_RULE(strided_misses),
    CYCLECAST_RULE(scattered_misses),       CYCLECAST_RULE(misses_in_chains),
    CYCLECAST_RULE(imperfect_overlap),  // Reads the fetch time, so it follows all that change it.
    CYCLECAST_RULE(mixed_misses),
};

#undef CYCLECAST_RULE

}  // namespace cyclecast
