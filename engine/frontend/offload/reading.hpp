// Reads OpenACC and `omp target` directives from a source's text, so that no compiler need know them.
#pragma once

#include "engine/program/offload_directives.hpp"

namespace cyclecast {

// Conditional compilation is not followed, nor are macros.
[[nodiscard]] std::vector<OffloadDirective> offload_directives_in(std::string_view text,
                                                                  const std::string& file, bool is_fortran);

[[nodiscard]] bool has_target_directives(std::string_view text, bool is_fortran);

}  // namespace cyclecast
