#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace cyclecast {

[[nodiscard]] std::string lower_case(std::string_view text);
[[nodiscard]] std::string_view trimmed(std::string_view text);
[[nodiscard]] std::vector<std::string> split(std::string_view text, char separator);
[[nodiscard]] std::string joined(const std::vector<std::string>& parts, std::string_view separator);
[[nodiscard]] bool mentions(std::string_view text, std::string_view part);
[[nodiscard]] bool starts_with_any(std::string_view text, std::initializer_list<std::string_view> prefixes);

// "dot" for _ZN4blas3dotEPKd; empty unless it is the symbol of a C++ function.
[[nodiscard]] std::optional<std::string> demangled_base_name(const std::string& symbol);

// Appends `item` unless the list already holds it.
template <class Item>
void add_once(std::vector<Item>& list, std::type_identity_t<Item> item) {
  if (std::ranges::find(list, item) == list.end()) list.push_back(std::move(item));
}

}  // namespace cyclecast
