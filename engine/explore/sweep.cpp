#include "engine/explore/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/frontend/workload/recording.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/predict/findings.hpp"
#include "engine/program/whole_run.hpp"
#include "engine/support/error.hpp"
#include "engine/support/parallel.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

std::vector<std::string> names_of(const SweepAxis& axis) {
  std::vector<std::string> names = split(axis.name, ',');
  for (std::string& name : names) name = trimmed(name);
  return names;
}

std::size_t checked_size(const std::vector<SweepAxis>& axes) {
  double points = 1;
  std::vector<std::pair<SweepAxis::Kind, std::string>> seen;
  for (const SweepAxis& axis : axes) {
    points *= static_cast<double>(axis.values.size());
    for (const std::string& name : names_of(axis)) {
      if (std::ranges::count(seen, std::pair(axis.kind, name)) > 0) {
        throw InputError(fmt::format("'{}' has two ranges; keep one", name));
      }
      seen.emplace_back(axis.kind, name);
    }
  }
  if (points > most_sweep_points) {
    throw InputError(Phrase::of(
        "the ranges combine to {0:.0f} points, past the limit of {1}; lower a COUNT, or move sizes "
        "together with <param a,b=FROM:TO:COUNT>",
        points, most_sweep_points));
  }
  return static_cast<std::size_t>(points);
}

bool may_change_target(const SweepAxis& axis) {
  return axis.kind == SweepAxis::Kind::machine_key &&
         lower_case(axis.name).find("target.") != std::string::npos;
}

// What `predict` makes of a point, whose values an error then names.
auto at_point(const SweepSpace& space, const std::vector<double>& values, auto predict) {
  try {
    return predict(space.at(values));
  } catch (const InputError& error) {
    throw error.at("at " + space.text(values));
  }
}

Exhibit exhibit_at(const SweepCase& point) {
  return exhibit_of(explain(*point.planner, *point.machine, point.conditions), *point.build,
                    point.conditions.team);
}

struct PointResult {
  Prediction prediction;
  Ranges ranges;
  std::optional<OffloadPrediction> offload;
};

PointResult prediction_at(const SweepCase& point) {
  const Plan plan = point.planner->plan(*point.machine, point.conditions);
  const PlanTraffic traffic(plan, *point.machine, point.conditions);
  Prediction prediction = evaluate(traffic);
  Ranges ranges = ranges_of(prediction, traffic, point.planner);
  auto offload = prediction.takes_time() ? offload_of(traffic, nullptr) : std::nullopt;
  return {std::move(prediction), std::move(ranges), std::move(offload)};
}

SweptLoop swept_loop(const LoopPrediction& loop) {
  if (!loop.modelled()) return {loop.result.unknown()};
  const Timing& timing = loop.result->timing;
  SweptLoop swept{{}, timing.cycles, timing.seconds, loop.result->flop_rate(), timing.bottleneck.name};
  swept.traffic.reserve(loop.result->links.size());
  for (const LinkUse& link : loop.result->links) swept.traffic.push_back(link.in + link.out);
  return swept;
}

SweepPoint point_of(const std::vector<double>& values, const PointResult& result) {
  const auto& [prediction, ranges, offload] = result;
  SweepPoint point{.values = values, .seconds = prediction.total.seconds, .range = ranges.total};
  if (offload)
    point.device = {offload->time.resident, offload->range, offload->speed_up, offload->time.bottleneck,
                    offload->time.fits};
  point.loops.reserve(prediction.loops.size());
  std::ranges::transform(prediction.loops, std::back_inserter(point.loops), swept_loop);
  for (std::size_t i = 0; i < point.loops.size(); ++i) point.loops[i].range = ranges.loops[i];
  point.kernels.reserve(prediction.kernels.size());
  for (const KernelPrediction& kernel : prediction.kernels) {
    const Timing timing = kernel.timing.value_or(Timing{});
    point.kernels.push_back({kernel.timing.has_value(), timing.cycles, timing.seconds,
                             rates_of(prediction, kernel), timing.bound,
                             ranges.kernels[point.kernels.size()]});
  }
  return point;
}

// What holds at both ends; the rest, such as a warning of a break nearby, belongs to one point.
std::vector<Phrase> lasting_assumptions(const Prediction& first, const Prediction& last) {
  std::vector<Phrase> assumptions = sentences_of(first, Role::assumption);
  const std::vector<Phrase> at_the_end = sentences_of(last, Role::assumption);
  std::erase_if(assumptions, [&](const Phrase& one) { return std::ranges::count(at_the_end, one) == 0; });
  return assumptions;
}

// Each loop's first, and those that are no loop's.
std::vector<Phrase> sweep_failures(const Prediction& first, const std::vector<SweepPoint>& points) {
  std::vector<Phrase> failures;
  for (std::size_t i = 0; i < first.loops.size(); ++i) {
    const auto point =
        std::ranges::find_if(points, [&](const SweepPoint& one) { return one.loops[i].unknown.has_value(); });
    if (point != points.end())
      add_once(failures, loop_label(first.loops[i].site) + ": " + point->loops[i].unknown->sentence());
  }
  for (const Diagnostic& diagnostic : first.diagnostics) {
    if (diagnostic.kind->role == Role::unknown) add_once(failures, diagnostic.sentence());
  }
  return failures;
}

}  // namespace

SweepSpace::SweepSpace(const Request& request, Machine machine, Conditions conditions,
                       std::vector<SweepAxis> axes)
    : machine_(std::make_shared<const Machine>(std::move(machine))),
      conditions_(std::move(conditions)),
      axes_(std::move(axes)),
      size_(checked_size(axes_)) {
  constexpr std::size_t most_builds = 32;
  // No caller passes this size, so a function that is specialised for its caller is compiled for any.
  constexpr double no_size = -0x1p53;
  std::vector<double> values = values_of(0);
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].kind == SweepAxis::Kind::size) values[i] = no_size;
  }
  const bool is_recording = recorded_ranks(request.input).has_value();
  const Conditions unusual = conditions_at(values);
  const std::size_t points = is_recording || std::ranges::any_of(axes_, may_change_target) ? size_ : 1;
  for (std::size_t point = 0; point < points; ++point) {
    const Target target = machine_at(values_of(point))->target;
    const GivenSizes sizes = (is_recording ? conditions_at(values_of(point)) : unusual).sizes;
    if (build_for(target, sizes) < builds_.size()) continue;
    if (is_recording && builds_.size() == most_builds) {
      throw InputError(
          fmt::format("{}: each of its sizes takes a build, and a sweep has at most {}; choose fewer",
                      request.input.string(), most_builds));
    }
    builds_.push_back(build_program(request, target, sizes));
    planners_.emplace_back(builds_.back().program, target);
  }
}

std::size_t SweepSpace::build_for(const Target& target, const GivenSizes& sizes) const {
  const auto serves = [&](const Build& build) {
    return build.target == target && !(build.program->run && is_specialised_against(build, sizes));
  };
  return std::ranges::find_if(builds_, serves) - builds_.begin();
}

bool SweepSpace::has_fixed_sizes() const {
  const auto& run = builds_.front().program->run;
  return run && !run->compiled_for.empty();
}

std::vector<double> SweepSpace::values_of(std::size_t point) const {
  std::vector<double> values;
  for (const SweepAxis& axis : axes_) {
    values.push_back(axis.values[point % axis.values.size()]);
    point /= axis.values.size();
  }
  return values;
}

std::shared_ptr<const Machine> SweepSpace::machine_at(const std::vector<double>& values) const {
  std::vector<std::string> overrides;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].kind != SweepAxis::Kind::machine_key) continue;
    for (const std::string& key : names_of(axes_[i]))
      overrides.push_back(key + "=" + axes_[i].text(values[i]));
  }
  return overrides.empty() ? machine_ : std::make_shared<const Machine>(overridden(*machine_, overrides));
}

Conditions SweepSpace::conditions_at(const std::vector<double>& values) const {
  Conditions conditions = conditions_;
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].kind == SweepAxis::Kind::cores) conditions.team.cores = static_cast<int>(values[i]);
    if (axes_[i].kind != SweepAxis::Kind::size) continue;
    for (const std::string& name : names_of(axes_[i])) conditions.sizes[name] = values[i];
  }
  return conditions;
}

SweepCase SweepSpace::at(const std::vector<double>& values) const {
  auto machine = machine_at(values);
  Conditions conditions = conditions_at(values);
  const std::size_t build = build_for(machine->target, conditions.sizes);
  return {&builds_.at(build), &planners_.at(build), std::move(machine), std::move(conditions)};
}

std::string SweepSpace::text(const std::vector<double>& values) const {
  std::vector<std::string> parts;
  for (std::size_t i = 0; i < axes_.size(); ++i)
    parts.push_back(axes_[i].name + "=" + axes_[i].text(values[i]));
  return joined(parts, " ");
}

bool Sweep::has_measurements() const {
  return std::ranges::any_of(points, [](const SweepPoint& point) {
    return std::ranges::any_of(point.kernels,
                               [](const auto& kernel) { return kernel.measured_cycles.has_value(); });
  });
}

Sweep run_sweep(const SweepSpace& space) {
  Exhibit start = at_point(space, space.values_of(0), exhibit_at);
  const Prediction& first = start.explanation.prediction;
  if (space.size() * first.loops.size() > most_sweep_rows) {
    throw InputError(
        Phrase::of("{0} points of {1} loops are past the limit of {2} rows; lower a COUNT or use <function>",
                   space.size(), first.loops.size(), most_sweep_rows));
  }
  const Exhibit end = at_point(space, space.values_of(space.size() - 1), exhibit_at);
  std::vector<SweepPoint> points(space.size());
  for_each_in_parallel(space.size(), [&](std::size_t index) {
    const std::vector<double> values = space.values_of(index);
    points[index] = point_of(values, at_point(space, values, prediction_at));
  });
  std::vector<Phrase> failures = sweep_failures(first, points);
  std::vector<Phrase> assumptions = lasting_assumptions(first, end.explanation.prediction);
  return {.axes = space.axes(),
          .first = std::move(start),
          .points = std::move(points),
          .failures = std::move(failures),
          .assumptions = std::move(assumptions)};
}

}  // namespace cyclecast
