// The figures of the last run as formulas in the labels, from all runs.
#pragma once

#include "validation/recording/fit.hpp"
#include "validation/recording/runs.hpp"

namespace cyclecast::recording {

// Refers to the runs.
class RunFits {
 public:
  explicit RunFits(const std::vector<Run>& runs);

  // `repeats` are those of the row's phase in the last run.
  [[nodiscard]] Fit of(const std::string& key, const std::string& figure, double repeats = 1);
  // The bytes of new pages that were this many in the last run.
  [[nodiscard]] Fit touched(double bytes);

 private:
  static constexpr int dimensions_of_space = 3;
  using Series = std::vector<std::optional<double>>;  // By run.

  [[nodiscard]] Series series(const std::string& key, const std::string& figure) const;
  [[nodiscard]] Series pooled_series(const std::string& key, const std::string& figure) const;
  [[nodiscard]] const Fitter& fitter_for(const Series& values);
  [[nodiscard]] Fit fitted(const Series& values, const std::string& figure);
  [[nodiscard]] bool has_exact_sizes(const std::string& key);
  [[nodiscard]] Fit share(const Series& shares);
  [[nodiscard]] std::optional<Fit> above_its_neighbour(const std::string& key, const std::string& figure);
  [[nodiscard]] Fit host_time(const std::string& key, double repeats);

  const std::vector<Run>& runs_;
  // By the labels of the runs that have a figure.
  std::map<std::vector<std::vector<double>>, Fitter> fitters_;
  // The highest of any exact figure, and of any exact size or allocation.
  int exact_degree_ = highest_degree, degree_of_memory_ = dimensions_of_space;
};

}  // namespace cyclecast::recording
