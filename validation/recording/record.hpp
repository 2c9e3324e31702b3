// Runs a wrapped program and writes its recording.
#pragma once

#include <filesystem>

#include "validation/recording/runs.hpp"

namespace cyclecast {

struct RecordRequest {
  std::filesystem::path file;
  recording::Labels labels;
  bool add = false;  // To the runs in the file. One with the same labels gives way.
  std::vector<std::string> command;
};

struct Recorded {
  recording::Observation observation;
  std::vector<recording::Run> runs;
};

// Throws InputError, and then the file is as it was.
[[nodiscard]] Recorded record_program(const RecordRequest& request);

}  // namespace cyclecast
