#include "validation/against/predictor.hpp"

#include "engine/machine/catalogue.hpp"
#include "engine/predict/device/offload_prediction.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast {
namespace {

std::size_t timed_kernel(const Prediction& prediction, const std::string& name) {
  std::vector<std::string> names;
  for (const KernelPrediction& kernel : prediction.kernels) {
    if (prediction.kernels.size() == 1 || lower_case(kernel.name) == lower_case(name)) return names.size();
    names.push_back(kernel.name);
  }
  throw InputError("name the kernel in the column 'function'; " + suggest(name, names));
}

[[noreturn]] void refuse_incomplete(const Prediction& prediction) {
  for (const LoopPrediction& loop : prediction.loops) {
    if (!loop.modelled()) throw Unsupported(loop.result.unknown());
  }
  throw InputError("the run time is unknown; give the sizes");
}

bool is_of_total(const RecordedRun& run) {
  return run.unit == RecordedRun::Unit::seconds && run.kernel.empty();
}

RunFigure read_off(const Prediction& prediction, const RecordedRun& run) {
  if (is_of_total(run)) {
    if (!prediction.total.seconds) refuse_incomplete(prediction);
    return {prediction.total.seconds->value};
  }
  const KernelPrediction& kernel = prediction.kernels[timed_kernel(prediction, run.kernel)];
  if (!kernel.timing) refuse_incomplete(prediction);
  double value =
      run.unit == RecordedRun::Unit::seconds ? kernel.timing->seconds.value : kernel.timing->cycles.value;
  if (run.iterations_per_unit)
    value *= *run.iterations_per_unit / prediction.loops[kernel.main_loop].result->core.work.per_cl.value;
  return {.value = value, .bottleneck = kernel.timing->bottleneck.name};
}

}  // namespace

PlannedRecord::PlannedRecord(RecordedRun recorded, Machine on_machine, Planner planner)
    : run(std::move(recorded)),
      machine(std::move(on_machine)),
      planner_(std::move(planner)),
      plan_(planner_.plan(machine, run.conditions)),
      traffic_(plan_, machine, run.conditions) {}

RunFigure PlannedRecord::device_figure(const PlanTraffic& traffic) const {
  const auto offload = offload_of(traffic, nullptr);
  if (!offload) refuse_incomplete(evaluate(traffic));
  RunFigure figure{offload->time.resident.value,
                   {offload->range.low.value, offload->range.high.value},
                   offload->time.bottleneck};
  if (!run.kernel.empty() && plan_.calls.size() > 1) {
    const auto kernel = std::ranges::find(offload->kernels, lower_case(run.kernel),
                                          [](const DeviceKernel& each) { return lower_case(each.name); });
    if (kernel == offload->kernels.end())
      throw InputError("no kernel '" + run.kernel + "' runs on the device; check the column 'function'");
    figure = {kernel->seconds.value,
              {kernel->range.low.value, kernel->range.high.value},
              std::string(kernel->bound)};
  }
  figure.is_fitted = std::ranges::any_of(split(machine.accelerator->fitted_to, ';'),
                                         [&](const std::string& row) { return trimmed(row) == run.name; });
  return figure;
}

RunFigure PlannedRecord::figure() const {
  if (!run.device.empty()) return device_figure(traffic_);
  const Prediction prediction = evaluate(traffic_);
  RunFigure result = read_off(prediction, run);
  const Ranges ranges = ranges_of(prediction, traffic_, &planner_);
  const Range& range = is_of_total(run) ? ranges.total : ranges.kernels[timed_kernel(prediction, run.kernel)];
  if (const Seconds time = range.causes.time(); time.value > 0)
    result.range = {result.value * (range.low / time), result.value * (range.high / time)};
  return result;
}

double PlannedRecord::value_on(const Machine& other) const {
  if (!run.device.empty()) return device_figure(PlanTraffic(traffic_, other, run.conditions)).value;
  return read_off(evaluate(PlanTraffic(traffic_, other, run.conditions)), run).value;
}

std::unique_ptr<const PlannedRecord> RunPredictor::plan(const RecordedRun& run) {
  // The host of a device only has to compile its loops.
  const std::string named = run.machine.empty() ? options_.machine : run.machine;
  Machine machine = machine_named(named.empty() && !run.device.empty() ? "xeon-6148" : named, run.device);
  if (run.clock) machine.clock = machine.all_core_clock = *run.clock;
  Request request = run.request;
  request.build.flags.insert(request.build.flags.end(), options_.flags.begin(), options_.flags.end());
  std::vector<std::string> key = request.build.flags;
  key.insert(key.end(), {request.input.string(), request.function, request.build.compiler, machine.target.cpu,
                         std::to_string(machine.target.vector_bits)});
  if (!planners_.contains(key)) {
    const Build build = build_program(request, machine.target, run.conditions.sizes);
    planners_.try_emplace(key, build.program, build.target);
  }
  return std::make_unique<const PlannedRecord>(run, std::move(machine), planners_.at(key));
}

const Machine& RunPredictor::machine_named(const std::string& name, const std::string& device) {
  if (name.empty())
    throw InputError(Phrase::of("the row names no machine; fill in the column 'machine', or give <machine>"));
  std::vector<std::string> overrides = options_.overrides;
  if (!device.empty()) overrides.insert(overrides.begin(), "accelerator=" + device);
  if (!machines_.contains({name, device}))
    machines_.try_emplace({name, device}, load_machine(name, overrides));
  return machines_.at({name, device});
}

}  // namespace cyclecast
