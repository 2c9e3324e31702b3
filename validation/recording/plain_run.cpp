#include "validation/recording/plain_run.hpp"

#include <fmt/core.h>

#include <cmath>
#include <set>

#include "engine/frontend/recorded_build.hpp"
#include "engine/support/error.hpp"
#include "engine/support/parallel.hpp"
#include "engine/support/process.hpp"
#include "validation/recording/runs.hpp"
#include "validation/timing/clock.hpp"

namespace cyclecast {
namespace {

void check_repeatable(const RecordedProgram& recorded, const GivenSizes& labels, const Team& team,
                      const std::string& file) {
  const RecordedLaunch& launch = recorded.launch;
  if (!launch.program || launch.link.empty())
    throw InputError(
        file + ": its command does not name the wrapped program; record that, not a script that starts it");
  if (team.ranks != recorded.run.ranks)
    throw InputError(Phrase::of("<ranks {0}>: {1} can be measured only on its {2} rank(s)", team.ranks, file,
                                recorded.run.ranks));
  std::set<std::string> settable;
  for (const auto& argument : launch.arguments) {
    if (argument.first != launch.program) settable.merge(argument.second.names());
  }
  for (const auto& macro : recorded.macros) settable.merge(macro.second.names());
  for (const auto& [name, value] : labels) {
    if (value == recorded.run.labels.at(name) || settable.contains(name)) continue;
    throw InputError(
        Phrase::of("<param {0}>: no argument or macro follows {0}, so only {1} can be measured; time the "
                   "plain program itself",
                   name, recorded.run.labels.at(name)));
  }
}

void build_plainly(const RecordedProgram& recorded, const Build& build,
                   const std::filesystem::path& program) {
  const std::vector<BuildOptions> options = options_of_sources(recorded, build.request);
  std::vector<Unit> units(options.size());
  for_each_in_parallel(units.size(), [&](std::size_t i) {
    units[i].object =
        Compiler(recorded.sources[i].file, options[i], build.target, units[i].scratch.path()).object();
  });
  Command link{recorded.launch.link};
  for (const Unit& unit : units) link.arguments.insert(link.arguments.begin() + 1, unit.object);
  toolchain::append(link.arguments, build.request.build.flags);
  toolchain::append(link.arguments, {"-o", program});
  if (const Outcome outcome = run(link); !outcome.succeeded())
    throw InputError(fmt::format("{}: the plain program does not link; time your own build of it\n{}",
                                 build.program->input, outcome.errors));
}

}  // namespace

std::vector<double> seconds_of_plain_runs(const Build& build, const Team& team,
                                          const PlainRunLimits& limits) {
  const RecordedProgram recorded = read_recording(build.request.input);
  const RecordedLaunch& launch = recorded.launch;
  const GivenSizes labels = labels_under(recorded.run, build.request.labels);
  const std::string& file = build.program->input;
  check_repeatable(recorded, labels, team, file);

  Command command{
      launch.command, {fmt::format("OMP_NUM_THREADS={}", team.threads())}, launch.folder, limits.time_limit};
  if (team.ranks == 1) command.environment.emplace_back("OMP_PROC_BIND=close");
  for (const auto& [place, formula] : launch.arguments) {
    std::string& word = command.arguments[place];
    word = fmt::format("{}{:.0f}", word.substr(0, recording::number_at_end(word)),
                       std::round(formula.at(labels)));
  }
  const ScratchFolder scratch;
  command.arguments[*launch.program] = scratch.path() / "program";
  build_plainly(recorded, build, command.arguments[*launch.program]);

  std::vector<double> seconds;
  for (const Seconds first = now(); seconds.empty() || now() - first < limits.budget;) {
    const Seconds start = now();
    const Outcome outcome = run(command);
    seconds.push_back((now() - start).value);
    if (outcome.timed_out)
      throw InputError(
          Phrase::of("{0}: the program ran past {1} s; raise <time-limit>", file, limits.time_limit.value));
    if (!outcome.succeeded())
      throw InputError(fmt::format("{}: the program failed\n{}", file, outcome.errors));
  }
  return seconds;
}

}  // namespace cyclecast
