#pragma once

#include "engine/support/phrase.hpp"

namespace cyclecast {

// An option as the member of api::Input or api::Conditions that sets it.
[[nodiscard]] std::string library_words(const OptionUse& use);

}  // namespace cyclecast
