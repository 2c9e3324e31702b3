#include <iostream>
#include <memory>

#include "cli/prediction_options.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "cli/views.hpp"
#include "cli/vocabulary.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/report/page/pages.hpp"
#include "engine/report/prediction_report.hpp"

namespace cyclecast::cli {
namespace {

struct PredictOptions : PredictionOptions {
  bool details = false;
  Views views{prediction_kinds(), true};
};

ExitStatus run_predict(const PredictOptions& options, const std::vector<std::string>& compiler_flags) {
  options.views.check();
  const Machine machine = load_machine(options.machine, options.overrides);
  const Conditions conditions = options.conditions(machine);
  const Build build = options.build(compiler_flags, machine, conditions);
  const Explanation explanation = explain(Planner(build.program, build.target), machine, conditions);
  const Vocabulary words = words_for(*build.program);
  if (options.json) {
    write_prediction_json(std::cout, explanation, words);
  } else {
    write_prediction_text(std::cout, explanation, words, output_style(), options.details);
  }
  const auto exhibit = [&] { return exhibit_of(explanation, build, conditions.team); };
  options.views.write([&](const std::string& kind) { return prediction_chart(exhibit(), kind); },
                      [&] { return prediction_page(exhibit(), words); });
  return explanation.prediction.complete() ? done : incomplete;
}

}  // namespace

Subcommand predict_command() {
  const auto options = std::make_shared<PredictOptions>();
  std::vector<Option> accepted = options->all();
  accepted.push_back(
      {"--details", "", "Show each loop of a workload or recording as well", &options->details});
  return {"predict", "Predict the run time of a source, assembly or workload file, or a recording",
          "cyclecast predict jacobi.c -m xeon-e5-2680 -p n=6000 -- -fno-math-errno",
          options->views.added_to(std::move(accepted)),
          [options](const std::vector<std::string>& flags) { return run_predict(*options, flags); }};
}

}  // namespace cyclecast::cli
