#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <memory>

#include "cli/prediction_options.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "cli/views.hpp"
#include "cli/vocabulary.hpp"
#include "engine/frontend/workload/recording.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/report/plot/kinds.hpp"
#include "engine/report/prediction_report.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"
#include "validation/calibration/calibrate.hpp"
#include "validation/measurement/measured_views.hpp"
#include "validation/measurement/report.hpp"
#include "validation/recording/plain_run.hpp"
#include "validation/timing/host.hpp"

namespace cyclecast::cli {
namespace {

struct MeasureOptions : PredictionOptions {
  std::string setup, pages;
  std::optional<double> time, time_limit;
  Views views{{"roofline", "hierarchical", "cache-aware", "agreement"}, false};
};

Seconds duration_of(std::string_view flag, std::optional<double> given, Seconds usual) {
  constexpr double one_day = 86'400;
  if (given && !(*given > 0 && *given <= one_day)) {
    throw InputError(fmt::format("{} {}: give seconds, above 0 and at most {}", flag, *given, one_day));
  }
  return given ? Seconds{*given} : usual;
}

MeasuringOptions measuring_options(const MeasureOptions& options) {
  MeasuringOptions result{.setup = options.setup, .counters = true};
  result.budget = duration_of("--time", options.time, result.budget);
  result.time_limit = duration_of("--time-limit", options.time_limit, result.time_limit);
  const std::string pages = lower_case(options.pages);
  if (!pages.empty() && pages != "huge" && pages != "small") {
    throw InputError(fmt::format("--pages {}: {}", options.pages, suggest(options.pages, {"huge", "small"})));
  }
  result.pages = pages == "small" ? Pages::small : Pages::huge;
  return result;
}

Machine quickly_calibrated(const std::vector<std::string>& overrides) {
  std::cerr << "Calibrating first; to skip this, run `cyclecast calibrate -o host.toml` once and give -m "
               "host.toml\n";
  ProgressBar bar;
  return overridden(calibrate("this host", Effort::quick, bar.callback()), overrides);
}

ExitStatus measure_whole_run(const MeasureOptions& options, const MeasuringOptions& measuring,
                             const Build& build, const Machine& machine) {
  const Conditions conditions = options.conditions(machine);
  const Explanation explanation = explain(Planner(build.program, build.target), machine, conditions);
  const auto seconds =
      seconds_of_plain_runs(build, conditions.team, {measuring.budget, measuring.time_limit});
  if (options.json) {
    write_runs_json(std::cout, seconds, explanation.prediction);
  } else {
    write_prediction_text(std::cout, explanation, words_for(*build.program), output_style(), false);
    write_runs_text(std::cout, seconds, explanation.prediction);
  }
  options.views.write([&](const std::string& kind) {
    return plot::chart_of(exhibit_of(explanation, build, conditions.team), kind);
  });
  return explanation.prediction.complete() ? done : incomplete;
}

ExitStatus run_measure(const MeasureOptions& options, const std::vector<std::string>& compiler_flags) {
  options.views.check();
  const MeasuringOptions measuring = measuring_options(options);
  const bool is_whole = recorded_ranks(options.input).has_value();
  if (!is_whole) options.reject_whole_programs();
  Request request = options.request(compiler_flags);
  request.callable = true;
  // A fault in the input shows before the seconds of calibrating, not after.
  Machine machine =
      options.machine.empty() ? uncalibrated_host() : load_machine(options.machine, options.overrides);
  const Conditions conditions = options.conditions(machine);
  const Build build = build_program(request, machine.target, conditions.sizes);
  require_measurable(*build.program);
  if (options.machine.empty()) {
    static_cast<void>(Planner(build.program, build.target).plan(machine, conditions));
    machine = quickly_calibrated(options.overrides);
  }
  if (is_whole) return measure_whole_run(options, measuring, build, machine);
  const Trial trial{&build, &machine, conditions};
  const Measurement measurement = measure({&trial, 1}, measuring, ProgressBar().callback()).front();
  if (options.json) {
    write_measurement_json(std::cout, measurement, words_for(*build.program));
  } else {
    write_measurement_text(std::cout, measurement, output_style(), words_for(*build.program));
  }
  options.views.write([&](const std::string& kind) {
    return kind == "agreement" ? measured_agreement_chart(measurement)
                               : plot::chart_of(measured_exhibit(measurement, trial), kind);
  });
  return measurement.complete() && measurement.prediction().complete() ? done : incomplete;
}

}  // namespace

Subcommand measure_command() {
  const auto options = std::make_shared<MeasureOptions>();
  std::vector<Option> accepted = options->all(false);
  accepted.insert(
      accepted.end(),
      {{"--setup", "FILE", "C or C++ that fills in index arrays, objects or real data", &options->setup},
       {"--time", "SECONDS", "How long to sample; default 2", &options->time},
       {"--time-limit", "SECONDS", "How long one call or the set-up may take; default 60",
        &options->time_limit},
       {"--pages", "SIZE", "Arrays ask for huge (default) or small pages", &options->pages}});
  return {"measure", "Run the input on this host, and show its time beside the prediction",
          "cyclecast measure jacobi.c -m host.toml -p n=6000", options->views.added_to(std::move(accepted)),
          [options](const std::vector<std::string>& flags) { return run_measure(*options, flags); }};
}

}  // namespace cyclecast::cli
