// Subcommands as plain descriptions, so that only the parser includes CLI11.
#pragma once

#include <functional>
#include <optional>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace cyclecast::cli {

enum ExitStatus { done = 0, incomplete = 1, bad_input = 2 };

struct Option {
  std::string names;  // "-m,--machine", or a bare word for a positional argument.
  std::string value;  // Its placeholder in the help: "MACHINE".
  std::string help;
  // A list may be given several times, one value each; as a positional it takes all that are left.
  std::variant<bool*, std::string*, std::vector<std::string>*, std::optional<int>*, std::optional<double>*>
      target;
  bool required = false;
};

struct Subcommand {
  std::string name, summary, example;
  std::vector<Option> options;
  // Owns the options' targets. Gets the words after "--". May throw InputError or Unsupported.
  std::function<ExitStatus(const std::vector<std::string>& compiler_flags)> run;
  std::vector<Subcommand> subcommands;
  bool launches =
      false;  // From the first word that is no option, all are another program's, and go to `run`.
};

[[nodiscard]] inline std::vector<std::string> names_of(std::span<const Subcommand> subcommands) {
  std::vector<std::string> names;
  for (const Subcommand& subcommand : subcommands) names.push_back(subcommand.name);
  return names;
}

}  // namespace cyclecast::cli
