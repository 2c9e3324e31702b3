// Compiler flags, each with its operand.
#pragma once

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "engine/frontend/toolchain/language.hpp"

namespace cyclecast::toolchain {

using Words = std::vector<std::string>;

// Both "-Idir" and "-I dir" are {"-I", "dir"}, and "-march=znver4" is a name without an operand.
struct Flag {
  std::string name, operand;

  // Whether a regular expression matches all of the name.
  [[nodiscard]] bool is(const char* pattern) const;
  [[nodiscard]] bool names_headers() const;  // A folder to search, or a file to include.
  [[nodiscard]] bool is_for_preprocessor() const { return names_headers() || name == "-D" || name == "-U"; }
  [[nodiscard]] bool chooses_cpu() const { return name.starts_with("-march=") || name.starts_with("-mcpu="); }
  [[nodiscard]] bool enables_openmp() const {
    return name == "-fopenmp" || name == "-qopenmp" || name.starts_with("-fopenmp=");
  }
  bool operator==(const Flag&) const = default;
};

using Flags = std::vector<Flag>;

// OpenMP 4.5 and OpenACC 2.6.
inline constexpr const char *openmp_macro = "-D_OPENMP=201511", *openacc_macro = "-D_OPENACC=201711";

template <class Item>
void append(std::vector<Item>& list, const std::vector<Item>& more) {
  list.insert(list.end(), more.begin(), more.end());
}

// As a shell would split it, but nothing is expanded.
[[nodiscard]] Words command_words(std::string_view line);
// Each @FILE gives way to the words in that file, which is sought from `folder`. Throws InputError.
[[nodiscard]] Words with_response_files(const Words& words, const std::filesystem::path& folder);

[[nodiscard]] Flags flags_in(const Words& words);
[[nodiscard]] Words words_of(const Flags& flags);
[[nodiscard]] std::string text_of(const Flags& flags);

// OpenACC's flags give way to its macro: a compiler that follows the directives hides their loops.
[[nodiscard]] Flags without_openacc(Flags flags);

// Those that decide what a source means, as clang or flang spells them. Throws InputError for one that
// changes the types in a way that they cannot follow.
[[nodiscard]] Flags meaning_flags(const Flags& flags, Language language);

}  // namespace cyclecast::toolchain
