#include <algorithm>
#include <filesystem>
#include <iostream>
#include <memory>

#include "cli/subcommands.hpp"
#include "cli/vocabulary.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"
#include "validation/against/leave_out.hpp"
#include "validation/suites/record.hpp"

namespace cyclecast::cli {
namespace {

struct ScoreCommand {
  std::vector<std::string> files, overrides;
  std::string machine, left_out = "machine";
  bool json = false;
};

// A saved validation was measured on the machine whose file lies beside it.
std::vector<RecordedRun> saved_runs(std::filesystem::path file, const std::string& machine) {
  const Record record = read_record(file);
  const std::string beside = file.replace_extension(".toml");
  if (machine.empty() && !std::filesystem::exists(beside))
    throw InputError(beside + " is missing; save the host's machine file there, or name it with -m");
  std::vector<RecordedRun> runs;
  for (const MeasuredRun& run : record.runs) {
    const Case& measured = *case_of(run.key);
    for (const MeasuredKernel& kernel : run.kernels) {
      if (!kernel.failure.empty()) continue;
      runs.push_back({.name = kernel_label(kernel.name, run.key) + " in " + run.key.level,
                      .machine = machine.empty() ? beside : machine,
                      .request = measured.request(),
                      .kernel = kernel.name,
                      .conditions = {.sizes = run.sizes,
                                     .team = {.cores = run.key.cores, .first_touch = measured.first_touch}},
                      .measured = kernel.cycles.value,
                      .family = run.key.suite});
    }
  }
  return runs;
}

ExitStatus run_score(const ScoreCommand& options, const std::vector<std::string>& compiler_flags) {
  const std::string word = lower_case(options.left_out);
  if (word != "machine" && word != "family")
    throw InputError("--leave-out " + options.left_out + ": " + suggest(word, {"machine", "family"}));
  std::vector<RunSource> sources;
  for (const std::filesystem::path file : options.files) {
    const bool is_saved = lower_case(file.extension().string()) == ".json";
    sources.push_back({file.filename(), is_saved ? saved_runs(file, options.machine) : read_runs(file)});
  }
  const LeftOutScore score =
      score_left_out(sources, word == "family" ? LeftOut::family : LeftOut::machine,
                     {options.machine, options.overrides, compiler_flags}, ProgressBar().callback());
  (options.json ? write_left_out_json : write_left_out_text)(std::cout, score, flag_words);
  return score.failures.empty() ? done : incomplete;
}

}  // namespace

Subcommand score_command() {
  const auto options = std::make_shared<ScoreCommand>();
  return {
      "score",
      "Score measured runs by leaving out, and show what each refinement earns",
      "cyclecast score runs.csv host.json --leave-out family",
      {{"file", "FILE",
        "Tables of runs (.csv), and saved validations (.json) with their machine files beside them",
        &options->files, true},
       {"--leave-out", "WHAT", "Each machine (default) or each family of kernels in turn",
        &options->left_out},
       {"-m,--machine", "MACHINE", "For saved validations, and for rows that name none", &options->machine},
       {"--set", "KEY=VALUE", "Override one key of every machine file", &options->overrides},
       {"--json", "", "Print JSON", &options->json}},
      [options](const std::vector<std::string>& compiler_flags) {
        return run_score(*options, compiler_flags);
      }};
}

}  // namespace cyclecast::cli
