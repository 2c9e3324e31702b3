// Tests for NaN, which data is taken not to hold. clang guards a vectorised fmax with one, and takes the
// remainder's start from its mask. So masks are followed as far as they are empty.
#pragma once

#include <span>

#include "engine/frontend/binary/decoder.hpp"

namespace cyclecast {

// False, with no effect added, for an instruction that has no part in such a test.
[[nodiscard]] bool describe_mask_effects(const InstructionView& view, Decoded& decoded);

// Neon has no such comparison, and joins a >= b with b > a. The effects of the last of a block's instructions
// so far.
[[nodiscard]] std::vector<control::Effect> effects_after(std::span<const Decoded* const> block);

}  // namespace cyclecast
