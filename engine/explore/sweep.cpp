#include "engine/explore/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "engine/machine/catalogue.hpp"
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
    throw InputError(
        fmt::format("the ranges combine to {:.0f} points, past the limit of {}; lower a COUNT, or move sizes "
                    "together with "
                    "-p a,b=FROM:TO:COUNT",
                    points, most_sweep_points));
  }
  return static_cast<std::size_t>(points);
}

bool may_change_target(const SweepAxis& axis) {
  return axis.kind == SweepAxis::Kind::machine_key &&
         lower_case(axis.name).find("target.") != std::string::npos;
}

Prediction predict_at(const SweepSpace& space, const std::vector<double>& values, Detail detail) {
  try {
    const SweepCase point = space.at(values);
    return point.study->predict(*point.machine, point.conditions, detail);
  } catch (const InputError& error) {
    throw InputError(fmt::format("at {}: {}", space.text(values), error.what()));
  }
}

SweepPoint point_of(std::vector<double> values, Prediction prediction) {
  SweepPoint point{std::move(values), prediction.seconds};
  point.kernels.reserve(prediction.kernels.size());
  for (const KernelPrediction& kernel : prediction.kernels) {
    point.kernels.push_back(
        {kernel.complete, kernel.cycles, kernel.seconds, rates_of(prediction, kernel), kernel.bound});
  }
  point.loops.reserve(prediction.loops.size());
  for (LoopPrediction& loop : prediction.loops) {
    SweptLoop& swept = point.loops.emplace_back(SweptLoop{
        std::move(loop.unsupported), loop.cycles, loop.seconds, loop.flop_rate, std::move(loop.bottleneck)});
    swept.traffic.reserve(loop.links.size());
    for (const LinkUse& link : loop.links) swept.traffic.push_back(link.in + link.out);
  }
  return point;
}

}  // namespace

SweepSpace::SweepSpace(const Request& request, Machine machine, Conditions conditions,
                       std::vector<SweepAxis> axes)
    : machine_(std::make_shared<const Machine>(std::move(machine))),
      conditions_(std::move(conditions)),
      axes_(std::move(axes)),
      size_(checked_size(axes_)) {
  // No caller passes this size, so a function that is specialised for its caller is compiled for any.
  constexpr double no_size = -0x1p53;
  std::vector<double> values = values_of(0);
  for (std::size_t i = 0; i < axes_.size(); ++i) {
    if (axes_[i].kind == SweepAxis::Kind::size) values[i] = no_size;
  }
  const Conditions unusual = scenario_at(values);
  const std::size_t points = std::ranges::any_of(axes_, may_change_target) ? size_ : 1;
  for (std::size_t point = 0; point < points; ++point) {
    const Target target = machine_at(values_of(point))->target;
    if (std::ranges::count(studies_, target, &std::pair<Target, Study>::first) > 0) continue;
    studies_.emplace_back(target, Study::for_scenario(request, target, unusual));
  }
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

Conditions SweepSpace::scenario_at(const std::vector<double>& values) const {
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
  const auto study = std::ranges::find(studies_, machine->target, &std::pair<Target, Study>::first);
  return {&study->second, std::move(machine), scenario_at(values)};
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
  const SweepCase start = space.at(space.values_of(0));
  Sweep sweep{space.axes(), exhibit_of(predict_at(space, space.values_of(0), Detail::full), *start.study,
                                       *start.machine, start.conditions.team)};
  const Prediction& first = sweep.first.prediction;
  if (const std::size_t rows = space.size() * first.loops.size(); rows > most_sweep_rows) {
    throw InputError(
        fmt::format("{} points of {} loops are past the limit of {} rows; lower a COUNT or use -f",
                    space.size(), first.loops.size(), most_sweep_rows));
  }
  // What holds at both ends; the rest, such as a warning of a break nearby, belongs to one point.
  const auto at_the_end = all_assumptions(predict_at(space, space.values_of(space.size() - 1), Detail::full));
  std::ranges::copy_if(all_assumptions(first), std::back_inserter(sweep.assumptions),
                       [&](const std::string& text) { return std::ranges::count(at_the_end, text) > 0; });

  sweep.points.resize(space.size());
  for_each_in_parallel(space.size(), [&](std::size_t index) {
    std::vector<double> values = space.values_of(index);
    Prediction prediction = predict_at(space, values, Detail::times);
    sweep.points[index] = point_of(std::move(values), std::move(prediction));
  });
  for (std::size_t i = 0; i < first.loops.size(); ++i) {
    const auto fails = [&](const SweepPoint& point) { return !point.loops[i].unsupported.empty(); };
    const auto point = std::ranges::find_if(sweep.points, fails);
    if (point == sweep.points.end()) continue;
    add_once(sweep.failures, loop_label(first.loops[i]) + ": " + point->loops[i].unsupported);
  }
  return sweep;
}

}  // namespace cyclecast
