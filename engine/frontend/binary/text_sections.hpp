// Parsed assembly text, before its labels are resolved.
#pragma once

#include <filesystem>
#include <set>
#include <utility>
#include <vector>

#include "engine/frontend/binary/listing.hpp"
#include "engine/frontend/binary/text_filter.hpp"

namespace cyclecast {

struct TextLabel {
  int symbol = 0, instruction = 0, line = 0;
};

struct TextSection {
  std::vector<Decoded> instructions;  // Their targets are still numbers of symbols.
  std::vector<TextLabel> labels;
  std::vector<std::pair<MarkerComment, int>> markers;  // Each with the instruction after it.
};

struct TextSections {
  std::vector<TextSection> sections;
  std::vector<Symbol> symbols;
  std::set<int> functions, globals;  // Symbols declared so.
};

// Resolves jumps and finds the functions and marked regions. Throws InputError for markers that do not pair
// up.
[[nodiscard]] Listing link_sections(TextSections text, const Target& target,
                                    const std::filesystem::path& file);

}  // namespace cyclecast
