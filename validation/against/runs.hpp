// Runs that were measured elsewhere. docs/published.md describes the layouts of table.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "engine/frontend/build.hpp"
#include "engine/predict/conditions.hpp"

namespace cyclecast {

struct RecordedRun {
  int line = 0;
  std::string name, machine;
  std::optional<Hertz> clock;
  Request request;
  std::string kernel;  // The function or workload row; empty if there is only one, or for the total.
  Conditions conditions;

  enum class Unit { cycles_per_cl, seconds } unit = Unit::cycles_per_cl;
  std::optional<double> iterations_per_unit;  // Where the table's unit of work is not one CL.
  double measured = 0;
  std::optional<double> peer;  // Somebody else's prediction.
  std::string family;          // Of kernels, to leave out together.
  std::string device;      // The accelerator that it ran on, as a name or a file; `machine` is then its host.
  bool is_fitted = false;  // Known once it is scored.
};

// Rows without a measurement are left out. Throws InputError.
[[nodiscard]] std::vector<RecordedRun> read_runs(const std::filesystem::path& table);

}  // namespace cyclecast
