#include "validation/wrapping/wrap.hpp"

#include <iostream>
#include <memory>

#include "cli/subcommands.hpp"
#include "cli/terminal.hpp"
#include "engine/support/error.hpp"

namespace cyclecast::cli {
namespace {

ExitStatus run_wrap(const std::vector<std::string>& command) {
  constexpr int after_a_signal = 128;  // As in a shell.
  if (command.empty()) throw InputError("wrap needs a compiler, as in make CC=\"cyclecast wrap gcc\"");
  const Outcome outcome = wrap(command, [](const std::string& message) {
    std::cerr << output_style(STDERR_FILENO).warning("cyclecast:") << ' ' << message << '\n';
  });
  return static_cast<ExitStatus>(outcome.signal != 0 ? after_a_signal + outcome.signal : outcome.status);
}

}  // namespace

Subcommand wrap_command() {
  const auto shown_only = std::make_shared<std::vector<std::string>>();
  return {.name = "wrap",
          .summary = "Run a compiler so that the program it builds can be recorded",
          .example = "cyclecast wrap gcc -O3 -c solver.c",
          .options = {{"command", "COMPILER ARGS", "The compiler, with all its arguments", shown_only.get()}},
          .run = [shown_only](const std::vector<std::string>& command) { return run_wrap(command); },
          .launches = true};
}

}  // namespace cyclecast::cli
