// A prediction, for `cyclecast predict`. docs/output.md has the JSON fields.
#pragma once

#include <iosfwd>

#include "engine/explore/exhibit.hpp"
#include "engine/report/layout.hpp"

namespace cyclecast {

// A workload's loops are shown one by one only with `every_loop`.
void write_prediction_text(std::ostream& out, const Prediction& prediction, Style style = {},
                           bool every_loop = false);
void write_prediction_json(std::ostream& out, const Prediction& prediction);

// "{9.5 || 8 | 10 | 6 | 12.7}"
[[nodiscard]] std::string ecm_notation(const Ecm& ecm);
// One loop's ECM, core, traffic, reuse, scaling and roofline. Precondition: it runs.
void write_loop_details(std::ostream& out, const LoopPrediction& loop, const Prediction& prediction);

}  // namespace cyclecast
