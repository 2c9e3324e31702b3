// Which of a kernel's sizes a user means by a name.
#pragma once

#include <string_view>

#include "engine/program/choices.hpp"
#include "engine/program/kernel.hpp"

namespace cyclecast {

// "nx" and "this->grid%NX" both mean "grid.nx".
[[nodiscard]] bool means(std::string_view typed, std::string_view name);
// What the user typed for this size, but not through "*"; null if nothing.
[[nodiscard]] const GivenSizes::value_type* given_size(const GivenSizes& given, const Size& size,
                                                       const Kernel& kernel);

}  // namespace cyclecast
