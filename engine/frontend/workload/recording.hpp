// A recording: the workload file of format 2, which `record` writes.
#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "engine/program/program.hpp"
#include "engine/program/whole_run.hpp"

namespace cyclecast {

// A source as the user's build compiled it.
struct RecordedSource {
  std::filesystem::path file, folder;
  std::string compiler;
  std::vector<std::string> flags;
  std::vector<std::string> symbols;  // Of its functions that were called.
  std::string place;                 // In the recording, for errors.
};

struct RecordedFunction {
  std::size_t source = 0, symbol = 0;
  bool operator==(const RecordedFunction&) const = default;
};

struct RecordedProgram {
  Program program;  // Without functions and run.
  WholeRun run;
  std::vector<RecordedSource> sources;
  std::vector<RecordedFunction> functions;  // As the program's calls number them.
};

// These throw InputError. The first gives nothing for a file that is no recording.
[[nodiscard]] std::optional<int> recorded_ranks(const std::filesystem::path& file);
// With `only` given, just the calls of that name. A source that has changed is an error.
[[nodiscard]] RecordedProgram read_recording(const std::filesystem::path& file, const std::string& only = {});

}  // namespace cyclecast
