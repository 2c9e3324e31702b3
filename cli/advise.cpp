#include <iostream>
#include <memory>

#include "cli/prediction_options.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "cli/views.hpp"
#include "cli/vocabulary.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/report/advice_report.hpp"
#include "engine/report/page/pages.hpp"
#include "engine/report/plot/kinds.hpp"

namespace cyclecast::cli {
namespace {

struct AdviseOptions : PredictionOptions {
  Views views{plot::advice_kinds(), true};
};

ExitStatus run_advise(const AdviseOptions& options, const std::vector<std::string>& compiler_flags) {
  options.views.check();
  const Machine machine = load_machine(options.machine, options.overrides);
  const Conditions conditions = options.conditions(machine);
  const Build build = options.build(compiler_flags, machine, conditions, true);
  const Advice advice = advise(build, machine, conditions);
  const Vocabulary words = words_for(*build.program);
  if (options.json) {
    write_advice_json(std::cout, advice, words);
  } else {
    write_advice_text(std::cout, advice, words, output_style());
  }
  const auto exhibit = [&] { return exhibit_of(advice.explanation, build, {}); };
  options.views.write([&](const std::string& kind) { return plot::chart_of(advice, exhibit(), kind); },
                      [&] { return advice_page(advice, exhibit(), words); });
  return advice.explanation.prediction.complete() ? done : incomplete;
}

}  // namespace

Subcommand advise_command() {
  const auto options = std::make_shared<AdviseOptions>();
  return {"advise", "Rank changes to the code and the machine by their predicted gain",
          "cyclecast advise jacobi.c -m xeon-e5-2680 -p n=100000", options->views.added_to(options->all()),
          [options](const std::vector<std::string>& flags) { return run_advise(*options, flags); }};
}

}  // namespace cyclecast::cli
