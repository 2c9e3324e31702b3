#include "engine/report/plot/selection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <filesystem>

#include "engine/report/labels.hpp"
#include "engine/report/plot/chart.hpp"

namespace cyclecast::plot {

std::string subject_of(const Prediction& prediction) {
  const Program& program = *prediction.program;
  const std::string name =
      program.title.empty() ? std::filesystem::path(program.input).filename().string() : program.title;
  return shortened(name, 320) + " on " + shortened(prediction.machine);
}

std::vector<std::size_t> longest(const std::vector<Seconds>& times, std::size_t most,
                                 std::vector<std::string>& notes) {
  std::vector<std::size_t> chosen;
  for (std::size_t i = 0; i < times.size(); ++i) {
    if (times[i].value > 0) chosen.push_back(i);
  }
  if (chosen.size() < times.size()) {
    notes.push_back(fmt::format("Left out, as not modelled or never run: {} of {}.",
                                times.size() - chosen.size(), times.size()));
  }
  if (chosen.size() > most) {
    notes.push_back(fmt::format("Only the {} longest of {} are shown.", most, chosen.size()));
    std::ranges::sort(chosen, std::ranges::greater{}, [&](std::size_t i) { return times[i]; });
    chosen.resize(most);
    std::ranges::sort(chosen);
  }
  return chosen;
}

std::vector<std::size_t> shown_kernels(const Prediction& prediction, std::size_t most,
                                       std::vector<std::string>& notes) {
  std::vector<Seconds> times;
  for (const KernelPrediction& kernel : prediction.kernels) times.push_back(seconds_of(kernel));
  return longest(times, most, notes);
}

std::vector<std::size_t> shown_kernels(const Sweep& sweep, std::size_t most,
                                       std::vector<std::string>& notes) {
  std::vector<Seconds> times(sweep.first.explanation.prediction.kernels.size());
  for (const SweepPoint& point : sweep.points) {
    for (std::size_t i = 0; i < times.size(); ++i) times[i] += point.kernels[i].seconds;
  }
  return longest(times, most, notes);
}

}  // namespace cyclecast::plot
