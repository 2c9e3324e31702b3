// Assembly text as functions of one loop each.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/machine/target.hpp"
#include "engine/program/program.hpp"

namespace cyclecast {

// The marked loops, else the innermost ones; with `only` given, those of that function or label. Throws
// InputError.
[[nodiscard]] std::vector<Function> read_stream_loops(const std::filesystem::path& file,
                                                      const std::string& only, const Target& target);

}  // namespace cyclecast
