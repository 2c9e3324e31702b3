#include "validation/recording/record.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <iostream>
#include <memory>
#include <set>

#include "cli/subcommands.hpp"
#include "engine/program/choices.hpp"
#include "engine/support/error.hpp"
#include "engine/support/text.hpp"

namespace cyclecast::cli {
namespace {

struct RecordOptions {
  std::string output;
  std::vector<std::string> labels;
  bool add = false;
};

bool is_label_name(const std::string& name) {
  return !name.empty() && std::isdigit(static_cast<unsigned char>(name.front())) == 0 &&
         std::ranges::all_of(name,
                             [](unsigned char letter) { return std::isalnum(letter) != 0 || letter == '_'; });
}

recording::Labels labels_in(const std::vector<std::string>& typed) {
  constexpr std::size_t most_labels = 6;
  constexpr double largest_label = 1e15;
  if (typed.size() > most_labels)
    throw InputError(fmt::format("-p: a run has at most {} labels; drop some", most_labels));
  recording::Labels labels;
  for (const std::string& text : typed) {
    const auto parts = split(text, '=');
    if (parts.size() != 2 || !is_label_name(parts[0]))
      throw InputError(fmt::format(
          "-p {}: write a name of letters, digits and _ with its value, as in -p side=200", text));
    const double value = parse_size_value(parts[1]);
    if (value < 0 || value > largest_label || value != std::floor(value))
      throw InputError(fmt::format("-p {}: give a whole number from 0 to 1e15", text));
    if (!labels.emplace(parts[0], static_cast<std::int64_t>(value)).second)
      throw InputError(fmt::format("-p {}: this label is given twice; drop one", text));
  }
  return labels;
}

// On the error stream, as the output is the program's.
void write_record_summary(const Recorded& recorded, const std::string& file) {
  constexpr std::size_t enough_values = 3;
  std::set<std::string> functions;
  for (const recording::Phase& phase : recorded.observation.phases) {
    for (const recording::Row& row : phase.rows) {
      if (row.has_loops) functions.insert(row.symbol);
    }
  }
  std::cerr << fmt::format("Wrote {}: {} run(s), {} function(s) with loops in {} source(s)\n", file,
                           recorded.runs.size(), functions.size(), recorded.observation.units.size());
  for (const auto& [function, cause] : recorded.observation.unobserved)
    std::cerr << fmt::format("Not observed: {}: {}\n", function, cause);
  for (const auto& label : recorded.runs.back().labels) {
    std::set<std::int64_t> values;
    for (const recording::Run& run : recorded.runs) values.insert(run.labels.at(label.first));
    if (values.size() < enough_values)
      std::cerr << fmt::format("To predict for any {0}, --add {1} more run(s) with another {0}\n",
                               label.first, enough_values - values.size());
  }
}

ExitStatus run_record(const RecordOptions& options, const std::vector<std::string>& command) {
  if (command.empty()) throw InputError("record needs a program; give it last, as in -- ./app 200");
  write_record_summary(record_program({options.output, labels_in(options.labels), options.add, command}),
                       options.output);
  return done;
}

}  // namespace

Subcommand record_command() {
  const auto options = std::make_shared<RecordOptions>();
  return {"record",
          "Run a wrapped program, given after --, and write a workload of the whole run",
          "cyclecast record -o run.toml -p side=200 -- ./app 200",
          {{"-o,--output", "FILE", "The recording to write", &options->output, true},
           {"-p,--param", "NAME=VALUE", "Label the run with a size, by any name", &options->labels},
           {"--add", "", "Add this run to those in the file, and fit them again", &options->add}},
          [options](const std::vector<std::string>& command) { return run_record(*options, command); }};
}

}  // namespace cyclecast::cli
