#pragma once

#include <filesystem>
#include <vector>

namespace cyclecast {

// One module with the IR of all these files, beside the first. Of two definitions, the earlier is kept.
// Throws InputError.
[[nodiscard]] std::filesystem::path linked_ir(const std::vector<std::filesystem::path>& files);

}  // namespace cyclecast
