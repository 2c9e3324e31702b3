#pragma once

#include "engine/support/phrase.hpp"

namespace cyclecast {

// Words the data options and compiler flags as a workload file's keys, and leaves the rest to `others`.
[[nodiscard]] Vocabulary workload_words(Vocabulary others);

}  // namespace cyclecast
