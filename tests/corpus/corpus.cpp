#include "tests/corpus/corpus.hpp"

#include <algorithm>
#include <sstream>

#include "engine/frontend/build.hpp"
#include "engine/machine/catalogue.hpp"
#include "engine/predict/planner.hpp"
#include "engine/support/settings.hpp"
#include "engine/support/text.hpp"
#include "tests/support/sandbox.hpp"

namespace cyclecast::testing {
namespace {

const std::filesystem::path corpus_folder = CYCLECAST_SOURCE_DIR "/tests/corpus";
const std::string include_flag = "-I" + (corpus_folder / "kernels/include").string();

std::vector<Setting> file_entries() {
  return Setting::read(corpus_folder / "corpus.toml").at("file").items();
}

bool is_counted_by_data(const Kernel& kernel, int index) {
  for (; index >= 0; index = kernel.loops[index].parent) {
    const SourceLoop& loop = kernel.loops[index];
    const auto tests_data = [](const Route& route) { return !route.outcomes.empty(); };
    if (!loop.trips || loop.exits_early || std::ranges::any_of(kernel.guards[loop.guard], tests_data))
      return true;
  }
  return false;
}

CorpusKernel planned_kernel(const Setting& entry, Request request, const Machine& machine) {
  request.function = entry.at("function").text();
  Conditions conditions;
  for (const auto& [name, value] : entry.at("sizes").entries()) conditions.sizes[name] = value.number();
  if (const auto trips = entry.find("trips")) conditions.data.trips[""] = trips->number();
  const Build build = build_program(request, machine.target, conditions.sizes);
  const Plan plan = Planner(build.program, build.target).plan(machine, conditions);
  CorpusKernel kernel{request.function, plan.passes.front().nests};
  for (const PlannedLoop& loop : plan.loops) {
    if (loop.site.call != 0) continue;
    if (is_counted_by_data(*build.program->callee(0).kernel(), *loop.site.source_loop))
      kernel.counted_by_data.insert(kernel.loops.size());
    kernel.loops.push_back(loop);
  }
  return kernel;
}

}  // namespace

std::vector<std::string> corpus_files() {
  std::vector<std::string> files;
  for (const Setting& file : file_entries()) files.push_back(file.at("source").text());
  return files;
}

std::vector<CorpusKernel> corpus_kernels(const std::string& file) {
  const auto files = file_entries();
  const Setting& entry =
      *std::ranges::find(files, file, [](const Setting& each) { return each.at("source").text(); });
  Request request{.input = corpus_folder / "kernels" / file,
                  .build = {.flags = {include_flag}, .compile_commands = "none"}};
  if (const auto flags = entry.find("flags")) {
    for (const Setting& flag : flags->items()) request.build.flags.push_back(flag.text());
  }
  const Machine machine = load_machine("xeon-6148");
  std::vector<CorpusKernel> kernels;
  for (const Setting& kernel : entry.at("kernel").items())
    kernels.push_back(planned_kernel(kernel, request, machine));
  return kernels;
}

std::map<int, std::set<double>> branch_counts(const std::string& file) {
  const Sandbox sandbox;
  const auto output_of = [&](const std::vector<std::string>& command) {
    const Outcome outcome = sandbox.run(command);
    if (!outcome.succeeded()) throw std::runtime_error(joined(command, " ") + ": " + outcome.errors);
    return outcome.output;
  };
  const std::string compiler = file.ends_with(".c") ? "gcc" : file.ends_with(".cpp") ? "g++" : "gfortran";
  output_of({compiler, "--coverage", include_flag, "-c", (corpus_folder / "kernels" / file).string(), "-o",
             "program.o"});
  output_of({compiler, "--coverage", "program.o", "-lm", "-o", "program"});
  output_of({sandbox.path("program").string()});

  std::map<int, std::set<double>> counts;
  bool in_file = false;
  int line = 0;
  // Lines read "COUNT:LINE:TEXT", and "branch N taken COUNT" for the line before.
  for (const std::string& text : split(
           output_of({"gcov", "--stdout", "--branch-counts", "--branch-probabilities", "program.o"}), '\n')) {
    if (text.find(" 0:Source:") != std::string::npos) in_file = text.ends_with("/" + file);
    std::istringstream words(text);
    std::string first, number, verb;
    double count = 0;
    if (text.starts_with("branch")) {
      if (in_file && words >> first >> number >> verb >> count) counts[line].insert(count);
    } else if (text.starts_with(' ') && std::getline(words, first, ':')) {
      words >> line;
    }
  }
  return counts;
}

}  // namespace cyclecast::testing
