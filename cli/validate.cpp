#include "validation/suites/validate.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iostream>
#include <memory>
#include <sstream>

#include "cli/subcommands.hpp"
#include "cli/views.hpp"
#include "cli/vocabulary.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "validation/against/score_page.hpp"
#include "validation/calibration/calibrate.hpp"
#include "validation/suites/validation_page.hpp"
#include "validation/timing/host.hpp"

namespace cyclecast::cli {
namespace {

struct ValidateOptions {
  std::vector<std::string> suites, overrides, replays;
  std::string machine, against, save;
  std::optional<int> cores;
  std::optional<double> seconds, max_error;
  bool quick = false, json = false;
  Views views{{"agreement"}, true};
};

void check_validate_options(const ValidateOptions& options, const std::vector<std::string>& compiler_flags) {
  if (!compiler_flags.empty()) {
    throw InputError("the suites have their own compiler flags; for others, use cyclecast measure");
  }
  if (options.seconds && !(*options.seconds > 0 && *options.seconds <= 600)) {
    throw InputError(fmt::format("--seconds {}: give more than 0 and at most 600", *options.seconds));
  }
  if (options.max_error && !(*options.max_error >= 0)) {
    throw InputError(fmt::format("--max-error {}: give a percentage, such as 20", *options.max_error));
  }
  if (!options.replays.empty() && options.machine.empty()) {
    throw InputError("--replay measures nothing; name the machine of those measurements with -m");
  }
  if (!options.replays.empty() && (options.quick || options.seconds)) {
    throw InputError("--replay measures nothing; leave out --quick and --seconds");
  }
  if (!options.overrides.empty() && options.machine.empty()) {
    throw InputError("--set changes a machine file; name one with -m");
  }
  if (options.cores &&
      (*options.cores < 1 || (options.replays.empty() && *options.cores > std::ssize(host().cores)))) {
    throw InputError(fmt::format("--cores {}: give 1 to {}, this host's physical cores", *options.cores,
                                 host().cores.size()));
  }
  options.views.check({options.save});
}

Validation validation_for(const ValidateOptions& options) {
  const ValidationOptions wanted{.suites = chosen_suites(options.suites),
                                 .cores = options.cores,
                                 .budget = Seconds{options.seconds.value_or(1)},
                                 .quick = options.quick};
  ProgressBar bar;
  if (!options.replays.empty()) {
    std::vector<Record> records;
    std::ranges::transform(options.replays, std::back_inserter(records), read_record);
    return validate_record(load_machine(options.machine, options.overrides), median_of(records), wanted,
                           bar.callback());
  }
  if (!options.machine.empty()) {
    return validate_host(load_machine(options.machine, options.overrides), wanted, bar.callback());
  }
  constexpr double calibrating = 0.5;  // Its share of the progress bar.
  const Machine here = calibrate("host", options.quick ? Effort::quick : Effort::full,
                                 part_of(bar.callback(), 0, calibrating));
  return validate_host(here, wanted, part_of(bar.callback(), calibrating, 1));
}

ExitStatus run_against(const ValidateOptions& options, const std::vector<std::string>& compiler_flags) {
  if (!options.suites.empty() || !options.replays.empty() || !options.save.empty() || options.cores ||
      options.seconds || options.quick) {
    throw InputError(
        "--against takes its runs from the table; give only -m, --set, --max-error and output options with "
        "it");
  }
  check_validate_options(options, {});
  const Score score =
      score_runs(read_runs(options.against), {options.machine, options.overrides, compiler_flags},
                 ProgressBar().callback());
  (options.json ? write_score_json : write_score_text)(std::cout, score, flag_words);
  const std::string name = std::filesystem::path(options.against).filename();
  options.views.write([&](const std::string&) { return score_chart(score, name); },
                      [&] { return score_page(score, name, flag_words); });
  const auto errs = [&](const ScoredRun& run) {
    return options.max_error && 100 * std::abs(run.error) > *options.max_error;
  };
  return score.complete() && std::ranges::none_of(score.runs, errs) ? done : incomplete;
}

ExitStatus run_validate(const ValidateOptions& options) {
  const Validation validation = validation_for(options);
  (options.json ? write_validation_json : write_validation_text)(std::cout, validation, flag_words);
  if (!options.save.empty()) {
    std::ostringstream json;
    write_validation_json(json, validation, flag_words);
    write_atomically(options.save, json.str());
  }
  options.views.write([&](const std::string&) { return validation_chart(validation); },
                      [&] { return validation_page(validation, flag_words); });
  if (const double worst = 100 * validation.worst_error(); options.max_error && worst > *options.max_error) {
    std::cerr << fmt::format("cyclecast: the worst error, {:.1f}%, is above --max-error {}\n", worst,
                             *options.max_error);
    return incomplete;
  }
  return validation.complete() ? done : incomplete;
}

}  // namespace

Subcommand validate_command() {
  const auto options = std::make_shared<ValidateOptions>();
  return {
      "validate", "Set the shipped kernels' predictions against their times on this host",
      "cyclecast validate lagrange_remap -m host.toml",
      options->views.added_to(
          {{"suite", "SUITE",
            "lagrange_remap, lagrange_flux, mgb, blas, sparse, stencil or stream; default: all",
            &options->suites},
           {"-m,--machine", "MACHINE", "This host's machine file; default: calibrate first",
            &options->machine},
           {"--set", "KEY=VALUE", "Override one key of the machine file", &options->overrides},
           {"--cores", "N", "The largest team; default: a socket", &options->cores},
           {"--quick", "", "One size in cache, one core and no variants", &options->quick},
           {"--seconds", "S", "Of sampling, for each size and team; default 1", &options->seconds},
           {"--max-error", "PERCENT", "Exit with 1 if any kernel's error is larger", &options->max_error},
           {"--save", "FILE", "Also write the JSON to this file", &options->save},
           {"--replay", "FILE", "Score saved measurements again; of several files, their median",
            &options->replays},
           {"--against", "FILE.csv", "Score predictions against runs measured elsewhere", &options->against},
           {"--json", "", "Print JSON", &options->json}}),
      [options](const std::vector<std::string>& compiler_flags) {
        if (!options->against.empty()) return run_against(*options, compiler_flags);
        check_validate_options(*options, compiler_flags);
        return run_validate(*options);
      }};
}

}  // namespace cyclecast::cli
