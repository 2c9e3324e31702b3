#include "engine/program/whole_run.hpp"

#include <algorithm>
#include "engine/program/size_names.hpp"

namespace cyclecast {

bool names_label(const WholeRun& run, const std::string& typed, const std::string& label) {
  return typed == "*" || (run.labels.contains(typed) ? typed == label : means(typed, label));
}

std::vector<double> shares_of_work(const WholeRun& run, const GivenSizes& labels) {
  constexpr double operations_to_fork = 1000;  // Any call may open a parallel region.
  const auto amount = [&](const Formula& formula) { return std::max(0.0, formula.at(labels)); };
  std::vector<double> shares;
  double all = 1;
  for (const ObservedCall& call : run.calls) {
    const double calls = amount(run.phases[call.phase].repeats) * amount(call.count);
    double each = amount(call.operations);
    all += calls * each;
    for (const auto& size : call.sizes) each = std::max(each, amount(size.second) * amount(size.second));
    shares.push_back(calls * (each + operations_to_fork));
  }
  for (double& share : shares) share /= all;
  return shares;
}

GivenSizes labels_under(const WholeRun& run, const GivenSizes& given) {
  GivenSizes labels = run.labels;
  for (const auto& [typed, value] : given) {
    for (auto& [name, label] : labels) {
      if (names_label(run, typed, name)) label = value;
    }
  }
  return labels;
}

std::optional<std::string> miscompiled_label(const WholeRun& run, const GivenSizes& labels) {
  for (const auto& [name, value] : run.compiled_for) {
    if (labels.at(name) != value) return name;
  }
  return std::nullopt;
}

}  // namespace cyclecast
