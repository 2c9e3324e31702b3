// Reads OpenACC and `omp target` directives from a source's text, so that no compiler need know them.
#pragma once

#include "engine/frontend/offload/preprocessed.hpp"
#include "engine/program/offload_directives.hpp"

namespace cyclecast {

// With those on loops, but none unless one runs code on the device or holds data there.
[[nodiscard]] std::vector<OffloadDirective> offload_directives_in(const PlacedText& code, bool is_fortran);

[[nodiscard]] bool has_target_directives(std::string_view text, bool is_fortran);

}  // namespace cyclecast
