#include "validation/recording/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <cstring>

#include "engine/support/error.hpp"
#include "engine/support/files.hpp"
#include "validation/probes/interface.hpp"
#include "validation/recording/phases.hpp"
#include "validation/recording/writer.hpp"
#include "validation/timing/clock.hpp"
#include "validation/wrapping/attended.hpp"

namespace cyclecast {
namespace {

Hertz usual_clock() {
  std::array<Hertz, 101> samples;
  std::ranges::generate(samples, core_clock);
  std::ranges::sort(samples);
  return samples[samples.size() / 2];
}

recording::Observation observe(const std::vector<std::string>& command) {
  const ScratchFolder traces;
  setenv(probes::trace_variable, traces.path().c_str(), 1);
  const Outcome outcome = run_attended(command);
  if (!outcome.succeeded()) {
    throw InputError(fmt::format("{}: it ended with {}, so nothing was recorded; record a run that succeeds",
                                 command.front(),
                                 outcome.signal != 0 ? fmt::format("a signal ({})", strsignal(outcome.signal))
                                                     : fmt::format("status {}", outcome.status)));
  }
  recording::Observation observation = recording::observation_in(traces.path(), command.front());
  observation.command = command;
  observation.clock = usual_clock();
  if (observation.phases.empty()) {
    throw InputError(command.front() +
                     ": it called no wrapped function; build all of it from clean with cyclecast wrap");
  }
  return observation;
}

}  // namespace

Recorded record_program(const RecordRequest& request) {
  using recording::Run;
  check_writable(request.file);
  std::vector<Run> runs = request.add ? recording::read_runs(request.file) : std::vector<Run>();
  recording::check_same_labels(request.file, runs, request.labels);
  std::erase_if(runs, [&](const Run& run) { return run.labels == request.labels; });

  recording::Observation observation = observe(request.command);
  Run run = recording::run_of(observation, request.labels);
  recording::check_same_program(request.file, runs, run, observation);
  runs.push_back(std::move(run));
  write_atomically(request.file, recording::recording_toml(observation, runs));
  return {std::move(observation), std::move(runs)};
}

}  // namespace cyclecast
