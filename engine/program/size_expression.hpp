#pragma once

#include <string_view>

#include "engine/support/expression.hpp"

namespace cyclecast {

// Integers and names joined by + - * / and parentheses. Throws InputError.
[[nodiscard]] Expression parse_size_expression(std::string_view text);

}  // namespace cyclecast
