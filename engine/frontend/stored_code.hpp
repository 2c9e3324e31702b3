// Keeps the compiled functions of a recording in the user's cache folder, so that only the first prediction
// for a machine runs the compilers.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "engine/program/program.hpp"

namespace cyclecast {

struct StoredCode {
  std::vector<Function> functions;
  std::vector<std::string> commands;
  std::vector<std::string> compilers;  // If one of these programs changes, the code is stale.
};

// An entry serves only the build of Cyclecast that wrote it. One that is damaged, or cannot be written, only
// costs time.
[[nodiscard]] std::optional<StoredCode> stored_code(const std::string& key);
void store_code(const std::string& key, const StoredCode& code);

}  // namespace cyclecast
