// What a validation measured, apart from any prediction: it can be scored again after the model has changed.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "validation/suites/cases.hpp"

namespace cyclecast {

struct MeasuredKernel {
  std::string name;
  Phrase failure;  // Why it has no times.
  CyclesPerCl cycles;
  Seconds seconds;
  double spread = 0;
};

struct MeasuredRun : PlannedRun {
  std::vector<MeasuredKernel> kernels;
};

struct Record {
  MeasuringConditions conditions;
  std::vector<MeasuredRun> runs;
  std::vector<std::string> warnings;
};

// From the output of `validate --json`. Throws InputError.
[[nodiscard]] Record read_record(const std::filesystem::path& file);

// Each kernel's median over the records that have it. Throws InputError if their CPUs or sizes differ.
[[nodiscard]] Record median_of(const std::vector<Record>& records);

}  // namespace cyclecast
