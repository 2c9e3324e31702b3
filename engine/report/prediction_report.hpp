// A prediction, for `cyclecast predict`. docs/output.md has the JSON fields.
#pragma once

#include <iosfwd>

#include "engine/predict/explanation.hpp"
#include "engine/report/layout.hpp"

namespace cyclecast {

// A workload's loops are shown one by one only with `every_loop`.
void write_prediction_text(std::ostream& out, const Explanation& explanation, const Vocabulary& words,
                           Style style = {}, bool every_loop = false);
void write_prediction_json(std::ostream& out, const Explanation& explanation, const Vocabulary& words);

// A port that is busy for fewer cycles would print as 0.00.
constexpr double least_pressure = 0.005;
// One that takes less than half of a trip is mostly just the loop's counter.
[[nodiscard]] inline bool has_telling_recurrence(const CoreTime& time) {
  return !time.critical_recurrence.empty() && time.recurrence * 2 > time.total;
}

// "{9.5 || 8 | 10 | 6 | 12.7}"
[[nodiscard]] std::string ecm_notation(const Ecm& ecm);
// One loop's ECM, work with these notes, core, traffic, reuse, scaling and roofline. Precondition: it runs.
void write_loop_details(std::ostream& out, const Explanation& explanation, std::size_t loop,
                        const std::vector<std::string>& notes);
// The machine, the sizes and the compilers' commands.
void write_conditions(std::ostream& out, const Explanation& explanation);

}  // namespace cyclecast
