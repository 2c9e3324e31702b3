// The rules for the engine's folders, which docs/architecture.md explains.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <vector>

namespace cyclecast {

using Tree = std::map<std::string, std::string>;  // Texts by path, such as "core/ports.cpp".

[[nodiscard]] Tree read_tree(const std::filesystem::path& folder);

// Each gives one line for each breach.
[[nodiscard]] std::vector<std::string> folder_breaches(const Tree& tree);
[[nodiscard]] std::vector<std::string> backward_includes(const Tree& tree);
[[nodiscard]] std::vector<std::string> include_cycles(const Tree& tree);  // x.hpp and x.cpp are one module.
[[nodiscard]] std::vector<std::string> stray_llvm(const Tree& tree);
[[nodiscard]] std::vector<std::string> repeated_diagnostic_kinds(const Tree& tree);
// In string literals. `flags` are the long ones, with their dashes.
[[nodiscard]] std::vector<std::string> spelt_flags(const Tree& tree, const std::vector<std::string>& flags);

// The long flags that these sources spell.
[[nodiscard]] std::vector<std::string> long_flags_in(const Tree& tree);

}  // namespace cyclecast
