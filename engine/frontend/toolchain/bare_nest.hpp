// Kerncraft's kernel files: declarations with symbolic sizes, then a loop nest outside any function.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace cyclecast {

// The text as a C function named `kernel`, with its lines numbered as before; empty if it is no such file.
[[nodiscard]] std::optional<std::string> wrap_bare_nest(std::string_view text, const std::string& file_name);

}  // namespace cyclecast
