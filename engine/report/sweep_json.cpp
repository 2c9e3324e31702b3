#include <functional>

#include "engine/report/json.hpp"
#include "engine/report/labels.hpp"
#include "engine/report/sweep_report.hpp"

namespace cyclecast {
namespace {

Json axis_value(const SweepAxis& axis, double value) {
  if (!axis.words.empty()) return axis.text(value);
  return axis.whole ? Json(static_cast<std::int64_t>(value)) : Json(value);
}

Json swept_loop_object(const LoopSite& site, const SweptLoop& loop, bool sized, const Vocabulary& words) {
  Json object{{"function", site.function}, {"line", site.position.line}};
  object["status"] = loop.unknown ? "unsupported" : "ok";
  if (loop.unknown) {
    object["reason"] = loop.unknown->sentence().text(words);
    return object;
  }
  object["cycles_per_cl"] = loop.cycles;
  object["seconds"] = sized ? Json(loop.seconds) : Json();
  object["seconds_range"] = range_json(loop.range, sized);
  object["gflops"] = loop.flop_rate.value / giga;
  object["bottleneck"] = loop.bottleneck;
  object["bytes"] = loop.traffic;
  return object;
}

Json swept_kernel_object(const std::string& name, const SweptKernel& kernel, bool sized) {
  Json object{{"name", name}};
  object["cycles_per_cl"] = kernel.complete ? Json(kernel.cycles) : Json();
  object["seconds"] = kernel.complete && sized ? Json(kernel.seconds) : Json();
  object["seconds_range"] = range_json(kernel.range, kernel.complete && sized);
  object["bound"] = kernel.complete ? Json(name_of(kernel.bound)) : Json();
  if (const auto& measured = kernel.measured_cycles) {
    object["measured"] = {{"cycles_per_cl", measured->value},
                          {"lower_quartile", measured->lower_quartile},
                          {"upper_quartile", measured->upper_quartile},
                          {"seconds", kernel.measured_seconds->value}};
  }
  return object;
}

Json point_object(const Sweep& sweep, const SweepPoint& point, const Vocabulary& words) {
  const Prediction& first = sweep.first.explanation.prediction;
  Json values, loops = Json::array(), kernels = Json::array(), object;
  for (std::size_t i = 0; i < sweep.axes.size(); ++i) {
    values[sweep.axes[i].name] = axis_value(sweep.axes[i], point.values[i]);
  }
  for (std::size_t i = 0; i < point.loops.size(); ++i) {
    loops.push_back(swept_loop_object(first.loops[i].site, point.loops[i], first.sized, words));
  }
  for (std::size_t i = 0; i < point.kernels.size(); ++i) {
    kernels.push_back(swept_kernel_object(first.kernels[i].name, point.kernels[i], first.sized));
  }
  object["values"] = std::move(values);
  object["seconds"] = or_null(point.seconds);
  object["seconds_range"] = range_json(point.range, point.seconds.has_value());
  object["loops"] = std::move(loops);
  object["kernels"] = std::move(kernels);
  if (const auto& device = point.device) {
    object["offload"] = {{"seconds", device->seconds},
                         {"seconds_range", range_json(device->range)},
                         {"speed_up", device->speed_up},
                         {"bottleneck", device->bottleneck},
                         {"fits", device->fits}};
  }
  return object;
}

}  // namespace

void write_sweep_json(std::ostream& out, const Sweep& sweep, const Vocabulary& words) {
  const Prediction& first = sweep.first.explanation.prediction;
  const Machine& machine = sweep.first.explanation.machine;
  Json links = Json::array();
  for (std::size_t i = 0; i < machine.caches.size(); ++i) links.push_back(machine.link_name(i));
  const auto break_object = [&](const CacheBreak& one) {
    return Json{{"value", axis_value(sweep.axes.front(), one.value)},
                {"cache", one.cache},
                {"kind", one.whole_data ? "data set" : "layer condition"}};
  };
  Json report{{"schema", 1},
              {"input", first.program->input},
              {"machine", first.machine},
              {"cores", varies(sweep, SweepAxis::Kind::cores) ? Json() : Json(first.cores)},
              {"axes", array_of(sweep.axes, std::mem_fn(&SweepAxis::name))},
              {"links", links},
              {"breaks", array_of(sweep.breaks, break_object)},
              {"failures", texts_of(sweep.failures, words)},
              {"warnings", texts_of(sweep.warnings, words)},
              {"assumptions", texts_of(sweep.assumptions, words)}};
  report["points"] =
      array_of(sweep.points, [&](const SweepPoint& point) { return point_object(sweep, point, words); });
  write_json(out, report);
}

}  // namespace cyclecast
