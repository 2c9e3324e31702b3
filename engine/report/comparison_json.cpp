#include "engine/report/comparison_report.hpp"
#include "engine/report/json.hpp"
#include "engine/report/labels.hpp"

namespace cyclecast {
namespace {

Json compared_run_object(const ComparedRun& run, bool per_iteration) {
  return {{"cores", run.cores},
          {"seconds", per_iteration ? Json() : or_null(run.seconds)},
          {"seconds_per_iteration", per_iteration ? or_null(run.seconds) : Json()},
          {"seconds_range", range_json(run.range, run.seconds && !per_iteration)},
          {"updates_per_second", or_null(run.updates_per_second)},
          {"speed_up", or_null(run.speed_up)},
          {"speed_up_range", run.speed_up_range ? range_json(*run.speed_up_range) : Json()},
          {"speed_up_on_machine", or_null(run.speed_up_here)},
          {"bottleneck", run.bottleneck.empty() ? Json() : Json(run.bottleneck)},
          {"bound", run.bound ? Json(name_of(*run.bound)) : Json()}};
}

}  // namespace

void write_comparison_json(std::ostream& out, const Comparison& comparison, const Vocabulary& words) {
  Json results = Json::array();
  for (const ComparedCase& one : comparison.cases) {
    Json result{{"variant", one.variant},
                {"machine", one.machine},
                {"status", one.failure.empty() ? "ok" : "unsupported"},
                {"one_core", compared_run_object(one.one_core, one.per_iteration)},
                {"team", compared_run_object(one.team, one.per_iteration)},
                {"scaling", or_null(one.scaling)}};
    if (!one.device.empty()) result["device"] = one.device;
    if (!one.failure.empty()) result["reason"] = one.failure.text(words);
    results.push_back(std::move(result));
  }
  write_json(out, {{"schema", 1},
                   {"verdict", texts_of(comparison.verdict, words)},
                   {"results", results},
                   {"assumptions", texts_of(comparison.assumptions, words)}});
}

}  // namespace cyclecast
