#include "engine/report/plot/kinds.hpp"

#include <algorithm>

#include "engine/advice/advice.hpp"
#include "engine/report/sweep_report.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::plot {

Kinds prediction_kinds() {
  Kinds kinds(roofline_kinds.begin(), roofline_kinds.end());
  kinds.insert(kinds.end(), {"ecm", "scaling"});
  return kinds;
}

Kinds advice_kinds() {
  Kinds kinds = prediction_kinds();
  kinds.insert(kinds.begin(), {"gains", "hardware", "data-flow"});
  return kinds;
}

Kinds sweep_kinds() { return {"cycles", "time", "roofline", "cache-aware"}; }
Kinds comparison_kinds() { return {"speed-up"}; }

std::string kind_among(const Kinds& kinds, const std::string& typed) {
  if (typed.empty()) return kinds.front();
  std::string name = lower_case(typed);
  std::ranges::replace(name, '_', '-');
  if (std::ranges::count(kinds, name) == 0)
    throw InputError(Phrase::of("<plot-kind {0}>: {1}", typed, suggest(name, kinds)));
  return name;
}

Chart chart_of(const Exhibit& exhibit, const std::string& kind) {
  if (const auto roofline = roofline_named(kind)) return roofline_chart(exhibit, *roofline);
  return kind == "ecm" ? ecm_chart(exhibit) : scaling_chart(exhibit.explanation);
}

Chart chart_of(const Advice& advice, const Exhibit& exhibit, const std::string& kind) {
  if (kind == "gains") return gains_chart(advice);
  if (kind == "hardware") return upgrades_chart(advice);
  if (kind != "data-flow") return chart_of(exhibit, kind);
  if (!advice.data_flow)
    throw InputError(
        Phrase::of("<plot-kind data-flow>: this input has none; list its calls in a workload file"));
  return data_flow_chart(*advice.data_flow);
}

Chart chart_of(const Sweep& sweep, const std::string& kind, bool was_named) {
  if (const auto roofline = roofline_named(kind)) return roofline_chart(sweep, *roofline);
  // A faster clock takes more cycles for the same time, and a device has its own, so cycles would mislead.
  const bool varies_machine =
      varies(sweep, SweepAxis::Kind::machine_key) || sweep.first.explanation.machine.accelerator;
  const bool sized = sweep.first.explanation.prediction.sized;
  if (kind == "time" && !sized)
    throw InputError(Phrase::of("<plot-kind time>: assembly without sizes has no run time; plot cycles"));
  const bool as_time = was_named ? kind == "time" : varies_machine && sized;
  return sweep_chart(sweep, as_time ? SweptFigure::seconds : SweptFigure::cycles);
}

}  // namespace cyclecast::plot
