// Makes assembly text fit for LLVM's parser, line for line, so that positions stay true.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace cyclecast {

struct MarkerComment {
  bool begins = false;
  std::string name;
  int line = 0;
};

// Marker comment i becomes this label followed by i, because LLVM's lexer reports comments out of order.
constexpr std::string_view marker_label = ".Lcyclecast_marker_";

// Ends each macro, so that the reader can count expansions, even of macros that emit nothing.
constexpr std::string_view expansion_directive = ".ident \"\"";

struct FilteredText {
  std::string text;
  std::vector<MarkerComment> markers;
  bool may_be_intel = true;  // False if LLVM's parser of that syntax could be made to divide by zero.
};

// Drops debug information and the directives that do not shape the code, and respells what only GNU as
// accepts. Throws InputError for a directive that reads other files or expands past the limit.
[[nodiscard]] FilteredText filter_assembly(std::string_view text, const std::string& file);

}  // namespace cyclecast
