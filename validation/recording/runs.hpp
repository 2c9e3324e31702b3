// The raw runs that a recording keeps, so that one more can be added.
#pragma once

#include <filesystem>

#include "validation/recording/observation.hpp"

namespace cyclecast::recording {

constexpr int recording_format = 2;

// Among a run's figures: the whole numbers that the command's words end with, by place, and those of -D.
constexpr const char *arguments_key = "arguments", *macros_key = "macros";
// ... and the bytes of all new pages, beside those that one repeat of each phase allocates.
constexpr const char* memory_key = "memory";

// Where the digits start that end this word.
[[nodiscard]] inline std::size_t number_at_end(const std::string& word) {
  return word.find_last_not_of("0123456789") + 1;
}

using Labels = std::map<std::string, std::int64_t>;

struct Run {
  Labels labels;
  int ranks = 1;
  std::map<std::string, std::string> hashes;  // By source.
  std::string flags;                          // A hash of all units', without the macros' numbers.
  std::map<std::string, Figures> figures;     // By the key of a phase or a row.
};

// Any other figure is not known for a run that lacks it.
[[nodiscard]] bool is_zero_if_absent(const std::string& figure);

[[nodiscard]] Run run_of(const Observation& observation, const Labels& labels);
[[nodiscard]] std::string run_toml(const Run& run);

// These throw InputError.
[[nodiscard]] std::vector<Run> read_runs(const std::filesystem::path& file);
void check_same_labels(const std::filesystem::path& file, const std::vector<Run>& earlier,
                       const Labels& labels);
void check_same_program(const std::filesystem::path& file, const std::vector<Run>& earlier, const Run& run,
                        const Observation& observation);

// { "a" = 1, "b" = 2 }, from values that are TOML already.
[[nodiscard]] std::string inline_table(const std::map<std::string, std::string>& entries);

}  // namespace cyclecast::recording
