// Where the directives, statements and conditions of a source lie, from its text alone.
#pragma once

#include <string>
#include <vector>

#include "engine/program/offload_directives.hpp"

namespace cyclecast {

struct DirectiveText {
  std::string words;  // From "acc" or "omp" on, with its continuation lines. Fortran's are in lower case.
  int line = 0;
  LineRange statement;     // That follows it.
  int in_step_until = 0;   // As in an OffloadDirective.
  int loop_line = 0;       // In Fortran: of the innermost `do` round it.
  int condition_line = 0;  // Of the innermost `if` round it.
  std::string condition;
};

[[nodiscard]] std::vector<DirectiveText> directives_in_c(std::string_view text);
[[nodiscard]] std::vector<DirectiveText> directives_in_fortran(std::string_view text);

// The place of the bracket that closes the one at `open`; the text's size if none does.
[[nodiscard]] std::size_t closing_bracket(std::string_view text, std::size_t open);

}  // namespace cyclecast
