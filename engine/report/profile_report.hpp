// The prediction of a recorded run, which opens with its profile.
#pragma once

#include <iosfwd>

#include "engine/predict/explanation.hpp"
#include "engine/predict/profile.hpp"
#include "engine/report/layout.hpp"

namespace cyclecast {

// One screen, unless `details` asks for every function and loop.
void write_run_text(std::ostream& out, const Explanation& explanation, const Vocabulary& words, Style style,
                    bool details);

// "8 cores in 2 ranks"
[[nodiscard]] std::string team_text(const Prediction& prediction);
// "memory", "estimated", "no source"
[[nodiscard]] std::string nature_of(const ProfileRow& row);
// Where most of the time goes, in one sentence; empty if there is none.
[[nodiscard]] std::string verdict_on(const std::vector<ProfileRow>& profile);

}  // namespace cyclecast
