#pragma once

#include <cyclecast/cyclecast.hpp>

namespace cyclecast::python {

// An option as a keyword argument: sizes={"n": 1000}.
[[nodiscard]] std::string keyword_words(const api::Option& option);

}  // namespace cyclecast::python
