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

// How to build the program without probes, and start it.
struct RecordedLaunch {
  std::filesystem::path folder;
  std::vector<std::string> command, link;    // The latter is the linker's, without the wrapped objects.
  std::optional<std::size_t> program;        // Among the command's words.
  std::map<std::size_t, Formula> arguments;  // The numbers that some of these end with.
};

struct RecordedProgram {
  Program program;  // Without functions and run.
  WholeRun run;
  std::vector<RecordedSource> sources;
  std::vector<RecordedFunction> functions;  // As the program's calls number them.
  Formulas macros;                          // Those whose values follow the labels.
  std::string fingerprint;                  // Of the text of all sources and their headers.
  RecordedLaunch launch;
};

// These throw InputError. The first gives nothing for a file that is no recording.
[[nodiscard]] std::optional<int> recorded_ranks(const std::filesystem::path& file);
// With `only` given, just the calls of that name. A source that has changed is an error.
[[nodiscard]] RecordedProgram read_recording(const std::filesystem::path& file, const std::string& only = {});

// With the values that the macros have under these labels.
[[nodiscard]] std::vector<std::string> flags_under(const RecordedProgram& recorded,
                                                   const RecordedSource& source, const GivenSizes& labels);

}  // namespace cyclecast
