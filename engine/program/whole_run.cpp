#include "engine/program/whole_run.hpp"

#include "engine/program/size_names.hpp"

namespace cyclecast {

bool names_label(const WholeRun& run, const std::string& typed, const std::string& label) {
  return typed == "*" || (run.labels.contains(typed) ? typed == label : means(typed, label));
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
