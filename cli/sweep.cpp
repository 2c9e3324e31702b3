#include "engine/explore/sweep.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <iostream>
#include <memory>

#include "cli/prediction_options.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "cli/views.hpp"
#include "cli/vocabulary.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/report/plot/kinds.hpp"
#include "engine/report/plot/pictures.hpp"
#include "engine/report/sweep_report.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"
#include "validation/measurement/measured_views.hpp"

namespace cyclecast::cli {
namespace {

struct SweepOptions {
  PredictionOptions prediction;
  Views views{plot::sweep_kinds(), false};
  std::string cores;
  bool logarithmic = false, csv = false, measure = false;
};

// Of sampling at each point: a quarter of that of `measure`, since there are many.
constexpr Seconds point_budget{0.5};

// A machine's text or table may hold a colon too.
bool has_range(const std::string& word) {
  const auto equals = word.find('=');
  return equals != std::string::npos && word.find(':', equals) != std::string::npos &&
         word.find_first_of("\"'{[", equals) == std::string::npos;
}

// Takes the words with a range out of `words`.
std::vector<std::string> take_ranges(std::vector<std::string>& words) {
  std::vector<std::string> ranges;
  std::ranges::copy_if(words, std::back_inserter(ranges), has_range);
  std::erase_if(words, has_range);
  return ranges;
}

bool names_an_option(const Phrase& phrase) { return phrase.text(flag_words) != phrase.text(plain_words); }

template <class Read>
SweepAxis axis_from(std::string_view flag, const std::string& word, const Read& read) {
  const auto equals = word.find('=');
  try {
    return read(std::string(trimmed(word.substr(0, equals))), word.substr(equals + 1));
  } catch (const InputError& error) {
    if (names_an_option(error.phrase)) throw;  // That is its place.
    throw error.at(fmt::format("{} {}", flag, word));
  }
}

SweepSpace space_of(const SweepOptions& options, const std::vector<std::string>& compiler_flags) {
  PredictionOptions fixed = options.prediction;
  const auto sizes = take_ranges(fixed.sizes), keys = take_ranges(fixed.overrides);
  Machine machine = load_machine(fixed.machine, fixed.overrides);
  const bool logarithmic = options.logarithmic;
  std::vector<SweepAxis> axes;
  for (const std::string& word : sizes) {
    axes.push_back(axis_from("-p", word, [&](const auto& name, const auto& range) {
      return size_axis(name, range, logarithmic);
    }));
  }
  for (const std::string& word : keys) {
    axes.push_back(axis_from("--set", word, [&](const auto& key, const auto& range) {
      return machine_axis(machine, key, range, logarithmic);
    }));
  }
  if (options.measure) fixed.reject_whole_programs();
  fixed.cores = options.cores;
  if (!options.cores.empty() && lower_case(options.cores) != "all") {
    const bool is_range = options.cores.find(':') != std::string::npos;
    SweepAxis cores = axis_from("--cores", options.cores, [&](const auto& /*name*/, const auto& range) {
      return cores_axis(is_range ? range : range + ":" + range, logarithmic);
    });
    fixed.cores = std::to_string(static_cast<int>(cores.values.front()));
    if (is_range) axes.push_back(std::move(cores));
  }
  if (axes.empty()) {
    throw InputError(
        "nothing varies; give a range, such as -p n=100:10000:50, --cores 1:16 or --set clock=2GHz:4GHz:5");
  }
  Request request = fixed.request(compiler_flags);
  request.callable = options.measure;
  ProgressBar bar;
  request.progress = bar.callback();
  Conditions conditions = fixed.conditions(machine);
  return {request, std::move(machine), std::move(conditions), std::move(axes)};
}

ExitStatus sweep_input(const SweepOptions& options, const std::vector<std::string>& compiler_flags) {
  if (options.csv && options.prediction.json)
    throw InputError("--csv and --json are two formats; choose one");
  options.views.check();
  const SweepSpace space = space_of(options, compiler_flags);
  Sweep sweep = run_sweep(space);
  if (!options.csv || options.views.wanted()) sweep.breaks = find_breaks(space);
  if (options.measure) measure_sweep(sweep, space, {.budget = point_budget}, ProgressBar().callback());
  // First, since a long table is often cut short by a pipe.
  options.views.write(
      [&](const std::string& kind) { return plot::chart_of(sweep, kind, options.views.names_kind()); });
  const Vocabulary words = words_for(*sweep.first.explanation.prediction.program);
  if (options.csv) {
    write_sweep_csv(std::cout, sweep);
    for (const Phrase& failure : sweep.failures) std::cerr << "cyclecast: " << failure.text(words) << '\n';
  } else if (options.prediction.json) {
    write_sweep_json(std::cout, sweep, words);
  } else {
    write_sweep_text(std::cout, sweep, words, output_style());
  }
  return sweep.failures.empty() ? done : incomplete;
}

}  // namespace

Subcommand sweep_command() {
  const auto options = std::make_shared<SweepOptions>();
  std::vector<Option> all = options->prediction.all();
  const auto option = [&](std::string_view names) -> Option& {
    return *std::ranges::find(all, names, &Option::names);
  };
  option("--cores") = {"--cores", "N|all|FROM:TO", "Physical cores, or a range of them; default 1",
                       &options->cores};
  option("-p,--param").help = "A size, or its range: NAME=FROM:TO:COUNT[:log]; a,b=... moves both";
  option("--set").help = "One key of the machine file, or its range: KEY=FROM:TO:COUNT[:log]";
  all.push_back({"--log", "", "Take logarithmic steps in every range", &options->logarithmic});
  all.push_back({"--measure", "", "Also run each point on this host, which MACHINE should describe",
                 &options->measure});
  all.push_back({"--csv", "", "Print CSV: a header, then a row per point and loop", &options->csv});
  return {"sweep", "Predict over ranges of sizes, core counts or machine keys",
          "cyclecast sweep jacobi.c -m xeon-6148 -p n=100:100000:60:log --plot jacobi.svg",
          options->views.added_to(std::move(all)),
          [options](const std::vector<std::string>& flags) { return sweep_input(*options, flags); }};
}

}  // namespace cyclecast::cli
