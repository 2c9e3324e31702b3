#include "cyclecast/cyclecast.hpp"

#include <cmath>
#include <mutex>
#include <sstream>

#include "api/vocabulary.hpp"
#include "cli/vocabulary.hpp"
#include "engine/frontend/build.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/report/labels.hpp"
#include "engine/report/prediction_report.hpp"
#include "engine/support/error.hpp"

namespace cyclecast::api {
namespace {

template <class Action>
auto with_public_errors(const Action& action) {
  try {
    return action();
  } catch (const Failure& failure) {
    throw Error(failure.phrase.text(library_words));
  }
}

cyclecast::Conditions engine_conditions(const Conditions& conditions) {
  for (const auto& [name, value] : conditions.sizes) {
    if (!std::isfinite(value)) throw InputError("the size '" + name + "' is not finite; give a number");
  }
  return {.sizes = conditions.sizes,
          .team = {.cores = conditions.cores, .smt = conditions.smt},
          .cold = conditions.cold};
}

Diagnostic public_diagnostic(const cyclecast::Diagnostic& diagnostic) {
  return {.kind = std::string(diagnostic.kind->name),
          .role = std::string(name_of(diagnostic.kind->role)),
          .file = diagnostic.place.file,
          .line = diagnostic.place.line,
          .message = diagnostic.message.text(library_words),
          .cure = diagnostic.cure.text(library_words)};
}

Loop public_loop(const LoopPrediction& predicted, bool sized) {
  Loop loop{.function = predicted.site.function,
            .line = predicted.site.position.line,
            .assumptions = sentences(predicted.diagnostics, Role::assumption, library_words)};
  if (predicted.modelled()) {
    const Timing& timing = predicted.result->timing;
    if (predicted.runs()) loop.cycles_per_cl = timing.cycles.value;
    if (sized) loop.seconds = timing.seconds.value;
    loop.bottleneck = timing.bottleneck.name;
  } else {
    loop.unsupported = predicted.result.unknown().sentence().text(library_words);
    loop.diagnostics.push_back(public_diagnostic(predicted.result.unknown()));
  }
  for (const auto& diagnostic : predicted.diagnostics)
    loop.diagnostics.push_back(public_diagnostic(diagnostic));
  return loop;
}

Result public_result(const Explanation& explanation) {
  const Prediction& prediction = explanation.prediction;
  std::ostringstream json;
  write_prediction_json(json, explanation, cli::words_for(*prediction.program));
  Result result{.assumptions = sentences(prediction.diagnostics, Role::assumption, library_words),
                .json = json.str()};
  if (prediction.total.seconds) result.seconds = prediction.total.seconds->value;
  if (prediction.sized) result.modelled_seconds = prediction.total.modelled.value;
  for (const LoopPrediction& loop : prediction.loops)
    result.loops.push_back(public_loop(loop, prediction.sized));
  const auto ends = [](const Range& range) { return std::pair(range.low.value, range.high.value); };
  if (result.seconds) result.seconds_range = ends(explanation.ranges.total);
  for (std::size_t i = 0; i < result.loops.size(); ++i) {
    if (result.loops[i].seconds) result.loops[i].seconds_range = ends(explanation.ranges.loops[i]);
  }
  for (const Finding& finding : findings_of(prediction))
    result.diagnostics.push_back(public_diagnostic(finding.diagnostic));
  return result;
}

}  // namespace

class Predictor::State {
 public:
  explicit State(const Input& input)
      : machine_(load_machine(input.machine, input.overrides)),
        build_(build_program({input.file, input.function, {input.compiler, input.flags}}, machine_.target)),
        planner_(build_.program, build_.target) {}

  Explanation predict(const cyclecast::Conditions& conditions) {
    return explain(
        !build_.program->run && is_specialised_against(build_, conditions.sizes) ? general() : planner_,
        machine_, conditions);
  }

 private:
  const Planner& general() {
    const std::scoped_lock lock(mutex_);
    if (!general_) {
      Request request = build_.request;
      request.callable = true;
      general_.emplace(build_program(request, build_.target).program, build_.target);
    }
    return *general_;
  }

  Machine machine_;
  Build build_;
  Planner planner_;
  std::mutex mutex_;
  std::optional<Planner> general_;  // Of the input compiled for any size.
};

Predictor::Predictor(const Input& input)
    : state_(with_public_errors([&] { return std::make_shared<State>(input); })) {}

Result Predictor::predict(const Conditions& conditions) const {
  return with_public_errors([&] { return public_result(state_->predict(engine_conditions(conditions))); });
}

std::vector<std::string> machine_names() { return catalogue_names(); }

}  // namespace cyclecast::api
