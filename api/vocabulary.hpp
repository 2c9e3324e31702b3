#pragma once

#include "engine/support/phrase.hpp"

namespace cyclecast {

// An option as the member of api::Input or api::Conditions that sets it, or else as a workload file's key.
[[nodiscard]] std::string library_words(const OptionUse& use);

}  // namespace cyclecast
