#include "cyclecast/cyclecast.hpp"

#include <cmath>
#include <mutex>
#include <sstream>

#include "engine/machine/catalogue.hpp"
#include "engine/predict/study.hpp"
#include "engine/report/prediction_report.hpp"
#include "engine/support/error.hpp"

namespace cyclecast::api {
namespace {

template <class Action>
auto with_public_errors(const Action& action) {
  try {
    return action();
  } catch (const InputError& error) {
    throw Error(error.what());
  } catch (const Unsupported& error) {
    throw Error(error.what());
  }
}

Conditions scenario_for(const Conditions& conditions) {
  for (const auto& [name, value] : conditions.sizes) {
    if (!std::isfinite(value)) throw InputError("the size '" + name + "' is not finite; give a number");
  }
  return {.sizes = conditions.sizes, .team = {.cores = conditions.cores}, .cold = conditions.cold};
}

Loop public_loop(const LoopPrediction& loop) {
  return {.function = loop.function,
          .line = loop.position.line,
          .unsupported = loop.unsupported,
          .cycles_per_cl = loop.runs() ? std::optional(loop.cycles.value) : std::nullopt,
          .seconds = loop.modelled() && loop.sized ? std::optional(loop.seconds.value) : std::nullopt,
          .bottleneck = loop.bottleneck,
          .assumptions = loop.assumptions};
}

Result public_result(const Prediction& prediction) {
  std::ostringstream json;
  write_prediction_json(json, prediction);
  Result result{.assumptions = prediction.assumptions, .json = json.str()};
  if (prediction.seconds) result.seconds = prediction.seconds->value;
  for (const LoopPrediction& loop : prediction.loops) result.loops.push_back(public_loop(loop));
  return result;
}

}  // namespace

class Predictor::State {
 public:
  explicit State(const Input& input)
      : machine_(load_machine(input.machine, input.overrides)),
        study_({input.file, input.function, {input.compiler, input.flags}}, machine_.target) {}

  Prediction predict(const Conditions& conditions) {
    return (study_.is_specialised_against(conditions) ? general() : study_).predict(machine_, conditions);
  }

 private:
  const Study& general() {
    const std::scoped_lock lock(mutex_);
    if (!general_) {
      Request request = study_.request();
      request.callable = true;
      general_.emplace(request, machine_.target);
    }
    return *general_;
  }

  Machine machine_;
  Study study_;
  std::mutex mutex_;
  std::optional<Study> general_;  // Compiled for any size.
};

Predictor::Predictor(const Input& input)
    : state_(with_public_errors([&] { return std::make_shared<State>(input); })) {}

Result Predictor::predict(const Conditions& conditions) const {
  return with_public_errors([&] { return public_result(state_->predict(scenario_for(conditions))); });
}

std::vector<std::string> machine_names() { return catalogue_names(); }

}  // namespace cyclecast::api
