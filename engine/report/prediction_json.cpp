#include "engine/report/prediction_json.hpp"

#include <algorithm>
#include <climits>
#include "engine/predict/profile.hpp"
#include "engine/report/labels.hpp"
#include "engine/report/prediction_report.hpp"
#include "engine/report/verdict.hpp"

namespace cyclecast {
namespace {

Json diagnostic_json(const Diagnostic& diagnostic, const Vocabulary& words) {
  const Position& place = diagnostic.place;
  return {{"kind", diagnostic.kind->name},
          {"role", name_of(diagnostic.kind->role)},
          {"file", place.file.empty() ? Json() : Json(place.file)},
          {"line", place.line > 0 ? Json(place.line) : Json()},
          {"message", diagnostic.message.text(words)},
          {"cure", diagnostic.cure.empty() ? Json() : Json(diagnostic.cure.text(words))}};
}

Json traffic_json(const LoopResult& loop, const std::vector<TrafficRange>& ranges) {
  Json links = Json::array();
  for (std::size_t i = 0; i < loop.links.size(); ++i) {
    const LinkUse& link = loop.links[i];
    links.push_back({{"link", link.link},
                     {"bytes_in", link.in},
                     {"bytes_out", link.out},
                     {"cycles", loop.ecm.transfers[i]}});
    if (!ranges.empty())
      links.back().update({{"bytes_best", ranges[i].best}, {"bytes_worst", ranges[i].worst}});
  }
  return links;
}

Json fit_json(const CacheFit& fit) {
  Json largest = Json::object();
  for (const SizeLimit& limit : fit.limits) largest[limit.size] = limit.largest;
  return {{"cache", fit.cache}, {"holds", fit.holds}, {"largest", largest}};
}

Json reuse_json(const DataReuse& reuse) {
  return {{"line", reuse.line > 0 ? Json(reuse.line) : Json()},
          {"bytes_needed", reuse.needed},
          {"bytes_saved", reuse.saved},
          {"caches", array_of(reuse.caches, fit_json)}};
}

Json roofline_json(const Roofline& roofline) {
  const bool runs = !roofline.levels.empty();
  return {{"intensity", runs ? or_null(roofline.levels.back().intensity) : Json()},
          {"gflops", roofline.flops / giga},
          {"bound", roofline.bound},
          {"cache_aware_intensity", runs ? or_null(roofline.levels.front().intensity) : Json()},
          {"core_gflops", roofline.in_core / giga},
          {"iterations_per_second", roofline.limit},
          {"levels", array_of(roofline.levels, [](const LevelRoof& roof) -> Json {
             return {{"level", roof.level},
                     {"intensity", or_null(roof.intensity)},
                     {"bytes_per_second", roof.bandwidth}};
           })}};
}

void add_trip_json(Json& core, const MachineVersion& steady) {
  const CoreTime& time = *steady.time;
  Json ports = Json::object();
  for (const PortPressure& port : time.ports) ports[port.port] = port.busy;
  core["limiter"] = time.limiter;
  core["per_trip"] = {{"ports", ports},
                      {"issue", time.issue},
                      {"recurrence", time.recurrence},
                      {"calls", time.calls},
                      {"mispredictions", time.mispredictions},
                      {"arms", array_of(time.arms, [](const Arm& arm) -> Json {
                         return {{"share", arm.share}, {"cycles", arm.total}};
                       })}};
  core["critical_recurrence"] =
      array_of(time.critical_recurrence, [&](int index) { return steady.instructions()[index].text; });
}

void add_timing_json(Json& json, const Timing& timing, const std::vector<LevelTime>& levels,
                     const Scaling& scaling, bool sized) {
  for (const LevelTime& level : levels) {
    json["ecm"][level.level] = level.textbook;
    json["ecm_refined"][level.level] = level.refined;
  }
  json["cycles_per_cl"] = timing.cycles;
  json["seconds"] = sized ? Json(timing.seconds) : Json();
  json["instructions_executed"] = sized ? count_json(std::round(timing.instructions)) : Json();
  json["bottleneck"] = timing.bottleneck.name;
  json["bound"] = name_of(timing.bound);
  json["scaling"] = array_of(scaling.points, [](const ScalingPoint& point) -> Json {
    return {{"cores", point.cores}, {"cycles_per_cl", point.cycles}, {"speed_up", point.speed_up}};
  });
  json["saturation_cores"] = or_null(scaling.saturation);
}

void add_range_json(Json& json, const Range& range, bool given, const Machine& machine,
                    const Vocabulary& words) {
  json["seconds_range"] = range_json(range, given);
  json["range_cause"] =
      given && range.high.value > 0 ? diagnostic_json(narrowing(range, machine), words) : Json();
}

// Of its widest packed arithmetic or, if it computes nothing, of its widest vector move.
int vector_bits_of(const MachineVersion& steady) {
  const auto computes = [](const Instruction& each) { return each.operations.total() > 0; };
  const bool has_arithmetic = std::ranges::any_of(steady.instructions(), computes);
  int bytes = 0;
  for (const Instruction& each : steady.instructions()) {
    if (has_arithmetic ? computes(each) : moves_data(each) && each.memory->bytes > int(sizeof(double)))
      bytes = std::max(bytes, has_arithmetic ? each.vector_bytes : each.memory->bytes);
  }
  return CHAR_BIT * bytes;
}

void add_model_json(Json& json, const LoopResult& loop, const LoopDetails& details, bool sized) {
  const auto& steady = loop.core.steady;
  json["iterations"] = sized ? count_json(loop.core.iterations.value) : Json();
  json["iterations_per_cl"] = count_json(loop.core.work.per_cl.value);
  json["flops_per_iteration"] = count_json(loop.core.flops.value);
  json["instructions"] = steady ? Json(steady->instructions().size()) : Json();
  json["iterations_per_trip"] = steady ? count_json(steady->iterations.value) : Json();
  json["vector_bits"] = steady ? Json(vector_bits_of(*steady)) : Json();
  json["core_cycles_per_trip"] = steady ? Json(steady->time->total) : Json();
  json["core"] = {{"overlapping", loop.ecm.overlapping}, {"non_overlapping", loop.ecm.non_overlapping}};
  if (steady) add_trip_json(json["core"], *steady);
  json["traffic"] = traffic_json(loop, details.ranges);
  json["layer_conditions"] = array_of(details.reuses, reuse_json);
  json["refinements"] = array_of(loop.ecm.refinements, [](const Refinement& refinement) -> Json {
    return {{"name", refinement.name}, {"cycles", refinement.cycles}};
  });
  json["clock_hz"] = loop.team.clock;
  json["synchronisation"] = loop.team.synchronisation;
  add_timing_json(json, loop.timing, details.levels, details.scaling, sized);
  json["gflops"] = loop.flop_rate() / giga;
  json["parallel"] = loop.core.work.parallel;
  json["roofline"] = roofline_json(details.roofline);
}

Json loop_json(const Explanation& explanation, std::size_t index, const Vocabulary& words) {
  const LoopPrediction& loop = explanation.prediction.loops[index];
  Json json{{"function", loop.site.function},
            {"file", loop.site.position.file},
            {"line", loop.site.position.line},
            {"status", loop.modelled() ? "ok" : "unsupported"}};
  Diagnostics diagnostics = loop.diagnostics;
  if (loop.modelled()) {
    add_model_json(json, *loop.result, explanation.loops[index], explanation.prediction.sized);
    add_range_json(json, explanation.ranges.loops[index], explanation.prediction.sized, explanation.machine,
                   words);
    json["verdict"] = verdict_on(explanation, index);
    if (loop.result->core.estimated) json["status"] = "estimated";
  } else {
    json["reason"] = loop.result.unknown().sentence().text(words);
    diagnostics.insert(diagnostics.begin(), loop.result.unknown());
  }
  json["notes"] = sentences(diagnostics, Role::note, words);
  json["assumptions"] = sentences(diagnostics, Role::assumption, words);
  json["diagnostics"] =
      array_of(diagnostics, [&](const Diagnostic& one) { return diagnostic_json(one, words); });
  return json;
}

Json kernel_json(const Explanation& explanation, std::size_t index, const Vocabulary& words) {
  const Prediction& prediction = explanation.prediction;
  const KernelPrediction& kernel = prediction.kernels[index];
  Json json{{"name", kernel.name},
            {"status", kernel.timing ? "ok" : "unsupported"},
            {"calls", kernel.calls},
            {"loops", kernel.loops}};
  if (!kernel.timing) return json;
  const auto& [levels, scaling] = explanation.kernels[index];
  add_timing_json(json, *kernel.timing, levels, scaling, prediction.sized);
  add_range_json(json, explanation.ranges.kernels[index], prediction.sized, explanation.machine, words);
  json["share"] = prediction.total.seconds ? Json(prediction.share_of(kernel).value_or(0)) : Json();
  json["socket_speed_up"] = on_one_socket(scaling.points, explanation).speed_up;
  return json;
}

Json profile_row_json(const ProfileRow& row) {
  return {{"name", row.name},
          {"kind", row.kind},
          {"calls", count_json(std::round(row.calls))},
          {"seconds", row.seconds},
          {"seconds_range", range_json(row.range)},
          {"share", row.share},
          {"estimated_seconds", row.estimated},
          {"bound", row.bound.empty() ? Json() : Json(row.bound)}};
}

}  // namespace

Json prediction_json(const Explanation& explanation, const Vocabulary& words) {
  const Prediction& prediction = explanation.prediction;
  Json json{{"schema", 1},
            {"input", prediction.program->input},
            {"machine", prediction.machine},
            {"clock_hz", explanation.machine.clock},
            {"cores", prediction.cores},
            {"ranks", prediction.ranks},
            {"seconds", or_null(prediction.total.seconds)},
            {"seconds_range", {}},
            {"range_cause", {}},
            {"modelled_seconds", prediction.sized ? Json(prediction.total.modelled) : Json()},
            {"instructions_executed",
             prediction.total.instructions ? count_json(std::round(*prediction.total.instructions)) : Json()},
            {"updates_per_second", or_null(prediction.total.updates_per_second)},
            {"sizes", prediction.sizes},
            {"commands", prediction.program->commands},
            {"loops", Json::array()},
            {"kernels", Json::array()},
            {"speed_ups", explanation.speed_ups}};
  add_range_json(json, explanation.ranges.total, prediction.total.seconds.has_value(), explanation.machine,
                 words);
  for (std::size_t i = 0; i < prediction.loops.size(); ++i)
    json["loops"].push_back(loop_json(explanation, i, words));
  for (std::size_t i = 0; i < prediction.kernels.size(); ++i)
    json["kernels"].push_back(kernel_json(explanation, i, words));
  if (prediction.program->run)
    json["profile"] = array_of(profile_of(prediction, explanation.ranges), profile_row_json);
  if (explanation.offload) json["offload"] = offload_json(*explanation.offload);
  json["assumptions"] = sentences(prediction.diagnostics, Role::assumption, words);
  json["diagnostics"] = array_of(findings_of(prediction),
                                 [&](const Finding& one) { return diagnostic_json(one.diagnostic, words); });
  return json;
}

void write_prediction_json(std::ostream& out, const Explanation& explanation, const Vocabulary& words) {
  write_json(out, prediction_json(explanation, words));
}

}  // namespace cyclecast
