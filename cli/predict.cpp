#include <iostream>
#include <memory>

#include "cli/prediction_options.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "cli/views.hpp"
#include "cli/vocabulary.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/program/choices.hpp"
#include "engine/report/baseline.hpp"
#include "engine/report/page/pages.hpp"
#include "engine/report/plot/kinds.hpp"
#include "engine/report/prediction_report.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::cli {
namespace {

struct PredictOptions : PredictionOptions {
  bool details = false;
  std::string baseline, max_slowdown;
  Views views{plot::prediction_kinds(), true};
};

double most_slowdown(const PredictOptions& options) {
  std::string_view text = trimmed(options.max_slowdown);
  if (text.empty()) return 0;
  if (options.baseline.empty())
    throw InputError("--max-slowdown needs a prediction to compare with; add --baseline OLD.json");
  if (text.ends_with('%')) text.remove_suffix(1);
  try {
    const double percent = parse_number(trimmed(text));
    if (percent < 0) throw InputError("give a percentage of 0 or more");
    return percent;
  } catch (const InputError& error) {
    throw error.at("--max-slowdown " + options.max_slowdown);
  }
}

ExitStatus run_predict(const PredictOptions& options, const std::vector<std::string>& compiler_flags) {
  options.views.check();
  const double most_percent = most_slowdown(options);
  const auto baseline =
      options.baseline.empty() ? std::nullopt : std::optional(SavedPrediction(options.baseline));
  const Machine machine = load_machine(options.machine, options.overrides);
  const Conditions conditions = options.conditions(machine);
  const Build build = options.build(compiler_flags, machine, conditions);
  const Explanation explanation = explain(Planner(build.program, build.target), machine, conditions);
  const Vocabulary words = words_for(*build.program);
  const auto gate = baseline ? std::optional(baseline->judge(explanation, most_percent)) : std::nullopt;
  if (options.json && gate) {
    write_gate_json(std::cout, explanation, *gate, words);
  } else if (options.json) {
    write_prediction_json(std::cout, explanation, words);
  } else {
    write_prediction_text(std::cout, explanation, words, output_style(), options.details);
  }
  if (gate && (!options.json || gate->fails()))
    write_gate_text(options.json ? std::cerr : std::cout << '\n', *gate);
  const auto exhibit = [&] { return exhibit_of(explanation, build, conditions.team); };
  options.views.write([&](const std::string& kind) { return plot::chart_of(exhibit(), kind); },
                      [&] { return prediction_page(exhibit(), words); });
  if (gate) return gate->fails() ? incomplete : done;
  return explanation.prediction.complete() ? done : incomplete;
}

}  // namespace

Subcommand predict_command() {
  const auto options = std::make_shared<PredictOptions>();
  std::vector<Option> accepted = options->all();
  accepted.push_back(
      {"--details", "", "Show each loop of a workload or recording as well", &options->details});
  accepted.push_back({"--baseline", "OLD.json", "Exit with 1 if a kernel is slower than in this saved --json",
                      &options->baseline});
  accepted.push_back(
      {"--max-slowdown", "PERCENT", "How much slower it may be; default 0", &options->max_slowdown});
  return {"predict", "Predict the run time of source, assembly, a binary, a workload or a recording",
          "cyclecast predict jacobi.c -m xeon-e5-2680 -p n=6000 -- -fno-math-errno",
          options->views.added_to(std::move(accepted)),
          [options](const std::vector<std::string>& flags) { return run_predict(*options, flags); }};
}

}  // namespace cyclecast::cli
