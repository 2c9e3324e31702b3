#pragma once

#include <filesystem>
#include <optional>

namespace cyclecast {

enum class Language { c, cxx, fortran, assembly };

// From the file's ending.
[[nodiscard]] std::optional<Language> language_by_ending(const std::filesystem::path& file);
// The same. Throws InputError for an ending that is not known.
[[nodiscard]] Language language_of(const std::filesystem::path& file);

}  // namespace cyclecast
