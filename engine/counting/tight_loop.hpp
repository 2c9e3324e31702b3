// The commonest loop is one block that only counts. It is followed in place, without the copies of the state
// that other loops need.
#pragma once

#include "engine/counting/state.hpp"

namespace cyclecast::control {

// Its trips, with the state as it leaves. Empty, with the state as it was, unless its counter moves evenly to
// a known end. Precondition: the block has two edges, of which `stays` leads back to it.
[[nodiscard]] std::optional<std::uint64_t> follow_tight_loop(const Block& block, int stays, Memory& memory,
                                                             State& state);

}  // namespace cyclecast::control
