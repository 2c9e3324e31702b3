#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cyclecast {

[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);
[[nodiscard]] std::string joined(const std::vector<std::string>& parts, std::string_view separator);

// "dot" for _ZN4blas3dotEPKd; empty unless it is the symbol of a C++ function.
[[nodiscard]] std::optional<std::string> demangled_base_name(const std::string& symbol);

// Appends `text` unless the list already holds it.
void add_once(std::vector<std::string>& list, std::string text);

}  // namespace cyclecast
