#include <fmt/core.h>

#include <algorithm>
#include <filesystem>
#include <iostream>
#include <memory>

#include "cli/prediction_options.hpp"
#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "cli/views.hpp"
#include "cli/vocabulary.hpp"
#include "engine/frontend/workload/vocabulary.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/report/comparison_report.hpp"
#include "engine/report/page/pages.hpp"
#include "engine/report/plot/kinds.hpp"
#include "engine/report/plot/pictures.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"
#include "validation/timing/progress.hpp"

namespace cyclecast::cli {
namespace {

struct CompareOptions {
  PredictionOptions prediction;
  Views views{plot::comparison_kinds(), true};
  std::vector<std::string> inputs, machines, compilers, flags;
  bool csv = false;
};

// FILE, or FILE:FUNCTION; a function's name may hold colons too.
Variant variant_of(const std::string& word, Request request) {
  request.input = word;
  std::error_code ignored;
  for (auto colon = word.find(':');
       colon != std::string::npos && !std::filesystem::exists(request.input, ignored);
       colon = word.find(':', colon + 1)) {
    if (!std::filesystem::exists(word.substr(0, colon), ignored)) continue;
    request.input = word.substr(0, colon);
    request.function = word.substr(colon + 1);
  }
  return {word, std::move(request)};
}

// By machine: the options for all, with what --compiler-for and --flags-for add.
std::vector<BuildOptions> builds_of(const CompareOptions& options, const BuildOptions& for_all) {
  std::vector<BuildOptions> builds(options.machines.size(), for_all);
  const auto for_each_named = [&](std::string_view flag, const std::vector<std::string>& words,
                                  const auto& use) {
    for (const std::string& word : words) {
      const auto equals = word.find('=');
      const std::string name = word.substr(0, equals);
      const auto machine = std::ranges::find(options.machines, lower_case(name), lower_case);
      if (equals == std::string::npos || machine == options.machines.end())
        throw InputError(fmt::format("{} {}: start with a machine and '='; {}", flag, word,
                                     suggest(name, options.machines)));
      use(builds[machine - options.machines.begin()], word.substr(equals + 1));
    }
  };
  for_each_named("--compiler-for", options.compilers,
                 [](BuildOptions& build, const std::string& compiler) { build.compiler = compiler; });
  for_each_named("--flags-for", options.flags, [](BuildOptions& build, const std::string& flags) {
    std::ranges::move(toolchain::command_words(flags), std::back_inserter(build.flags));
  });
  return builds;
}

Comparison comparison_of(const CompareOptions& options, const std::vector<std::string>& compiler_flags) {
  const Request common = options.prediction.request(compiler_flags);
  std::vector<Variant> variants;
  for (const std::string& word : options.inputs) {
    variants.push_back(variant_of(word, common));
    variants.back().builds = builds_of(options, common.build);
  }
  shorten_names(variants);
  const std::vector<Machine> machines = load_machines(options.machines, options.prediction.overrides);
  PredictionOptions first = options.prediction;
  first.input = variants.front().request.input;
  ProgressBar bar;
  return compare(variants, machines, first.conditions(machines.front()), first.stated_cores(),
                 bar.callback());
}

ExitStatus run_compare(const CompareOptions& options, const std::vector<std::string>& compiler_flags) {
  if (options.csv && options.prediction.json)
    throw InputError("--csv and --json are two formats; choose one");
  options.views.check();
  const Comparison comparison = comparison_of(options, compiler_flags);
  const Vocabulary words = words_for(comparison);
  if (options.csv) {
    write_comparison_csv(std::cout, comparison, words);
  } else if (options.prediction.json) {
    write_comparison_json(std::cout, comparison, words);
  } else {
    write_comparison_text(std::cout, comparison, words, output_style());
  }
  options.views.write([&](const std::string&) { return plot::comparison_chart(comparison); },
                      [&] { return comparison_page(comparison, words); });
  return comparison.complete() ? done : incomplete;
}

}  // namespace

Subcommand compare_command() {
  const auto options = std::make_shared<CompareOptions>();
  std::vector<Option> all{
      {"input", "INPUT", "The variants: files, workloads or recordings; FILE:FUNCTION picks one function",
       &options->inputs, true},
      {"-m,--machine", "MACHINE", "A catalogue name, a machine file or an accelerator; repeat it for each",
       &options->machines, true}};
  std::ranges::move(options->prediction.shared(), std::back_inserter(all));
  std::ranges::find(all, "--cores", &Option::names)->help = "Cores of the team beside one core; default: all";
  all.push_back({"--compiler-for", "MACHINE=CC", "Another compiler for one machine", &options->compilers});
  all.push_back(
      {"--flags-for", "MACHINE=FLAGS", "More compiler flags for one machine, in one word", &options->flags});
  all.push_back({"--csv", "", "Print CSV", &options->csv});
  return {"compare", "Set variants of a code against each other, on one or several machines",
          "cyclecast compare plain.c blocked.c -m xeon-6148 -m epyc-9654 -p n=20000",
          options->views.added_to(std::move(all)),
          [options](const std::vector<std::string>& flags) { return run_compare(*options, flags); }};
}

}  // namespace cyclecast::cli
