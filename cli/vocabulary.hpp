#pragma once

#include "engine/program/program.hpp"
#include "engine/support/phrase.hpp"

namespace cyclecast {
struct Comparison;
}

namespace cyclecast::cli {

// An option as it is typed: "--trips 12=N".
[[nodiscard]] std::string flag_words(const OptionUse& use);
// For a report on this program. What a workload file can hold is worded as its keys.
[[nodiscard]] Vocabulary words_for(const Program& program);

// Flags, unless every variant is a workload.
[[nodiscard]] Vocabulary words_for(const Comparison& comparison);

}  // namespace cyclecast::cli
