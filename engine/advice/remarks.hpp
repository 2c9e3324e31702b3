// The compiler's own reasons for leaving loops scalar.
#pragma once

#include <string>
#include <string_view>

#include "engine/program/kernel.hpp"

namespace cyclecast {

// From the diagnostics of Compiler::vectoriser_remarks; empty if they have none within the loop's lines.
[[nodiscard]] std::string reason_for_scalar(std::string_view remarks, const SourceLoop& loop);

}  // namespace cyclecast
