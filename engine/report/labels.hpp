// Names and sentences that the reports share.
#pragma once

#include <string>
#include <vector>

#include "engine/predict/explanation.hpp"
#include "engine/predict/findings.hpp"

namespace cyclecast {

// Its title, or else its file.
[[nodiscard]] const std::string& name_of(const Program& program);
[[nodiscard]] std::string_view name_of(Role role);
// "jacobi, line 4; copy, line 9"; without loops, "part of step.toml".
[[nodiscard]] std::string loop_labels(const Prediction& prediction, const std::vector<int>& loops);
// Of the total; empty if there is none.
[[nodiscard]] std::string share_text(Seconds part, const Prediction& prediction);
// The modelled loops' time, as a clause about a total that is withheld; empty if they have none.
[[nodiscard]] std::string modelled_clause(const Prediction& prediction);
[[nodiscard]] std::vector<std::string> texts_of(const std::vector<Phrase>& phrases, const Vocabulary& words);

// "52 ms to 70 ms".
[[nodiscard]] std::string range_text(const Ends<Seconds>& range);
// For a table: "-14% +18%".
[[nodiscard]] std::string spread_text(const Ends<Seconds>& range, Seconds time);
[[nodiscard]] inline std::string spread_text(const Range& range) {
  return spread_text(range, range.causes.time());
}
// The range, what widens it most, and the cure; in cy/CL if `cycles` stands for a time without a size.
[[nodiscard]] std::string range_sentence(const Range& range, const Machine& machine, const Vocabulary& words,
                                         std::optional<CyclesPerCl> cycles = {});

[[nodiscard]] inline Seconds seconds_of(const KernelPrediction& kernel) {
  return kernel.timing ? kernel.timing->seconds : Seconds{};
}
// Of figures for each team from one core up.
[[nodiscard]] const auto& on_one_socket(const auto& by_team, const Explanation& explanation) {
  return by_team[explanation.machine.topology.cores_per_socket - 1];
}

struct SharedReason {
  std::string text;
  std::vector<int> loops;
};

// The unknowns, each sentence once whatever its places.
[[nodiscard]] std::vector<SharedReason> reasons_of(const Prediction& prediction, const Vocabulary& words);

}  // namespace cyclecast
